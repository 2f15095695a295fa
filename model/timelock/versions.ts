/** Which release of OpenZeppelin a build comes from, and how that differs from the latest. */
import type { Compiled, Variant } from '../core/description.ts';
import type { Timelock } from './index.ts';

export function variantsOf(timelock: Timelock, { errors }: Compiled): Variant[] {
  if (!errors.includes('FailedInnerCall') || errors.includes('FailedCall')) return [];
  const model = timelock.extend({
    errors: { FailedCall: (tx) => tx.revert('FailedInnerCall') },
  });
  return [{ name: 'OpenZeppelin 5.0', model, cosmetic: true }];
}

/** A 5.x timelock may keep the old role's name, but 4.x has none of the custom errors. */
export function unsupported({ functions, errors }: Compiled): string | undefined {
  return functions.some(({ signature }) => signature === 'TIMELOCK_ADMIN_ROLE()') &&
    !errors.some((error) => /^Timelock(UnexpectedOperationState|InsufficientDelay)$/.test(error))
    ? 'has TIMELOCK_ADMIN_ROLE and lacks the errors of 5.x, so it is an OpenZeppelin 4.x timelock, which is not supported'
    : undefined;
}
