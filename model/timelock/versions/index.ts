/** How each release of OpenZeppelin differs from the latest. */
import type { Compiled, Variant } from '../../core/description.ts';
import type { Timelock } from '../index.ts';
import { TIMELOCK_ADMIN_ROLE } from '../roles.ts';
import { declares, releaseOf } from './release.ts';
import { v40, v41, v46, v48, v49 } from './v4.ts';

/** A subclass often gives up the deployer's role, and one of 4.8 that names no admin has the ABI of 4.7. */
const mayLack: Variant['mayLack'] = (deployer) => ({ field: 'roles', key: [TIMELOCK_ADMIN_ROLE, deployer] });

export function variantsOf(timelock: Timelock, build: Compiled): Variant[] {
  const receivesErc1155 = declares(build, 'onERC1155Received');
  switch (releaseOf(build)) {
    case '4.0':
      return [{ name: 'OpenZeppelin 4.0', model: v40(timelock, receivesErc1155), mayLack }];
    case '4.1':
      return [{ name: 'OpenZeppelin 4.1 to 4.5', model: v41(timelock, receivesErc1155), mayLack }];
    case '4.6':
      return [{ name: 'OpenZeppelin 4.6 to 4.8', model: v46(timelock), mayLack }];
    case '4.8':
      return [{ name: 'OpenZeppelin 4.8', model: v48(timelock) }];
    case '4.9':
      return [{ name: 'OpenZeppelin 4.9', model: v49(timelock) }];
    case '5.0': {
      const model = timelock.extend({ errors: { FailedCall: (tx) => tx.revert('FailedInnerCall') } });
      return [{ name: 'OpenZeppelin 5.0', model, cosmetic: true }];
    }
    default:
      return [];
  }
}

export function unsupported(build: Compiled): string | undefined {
  return releaseOf(build) === '3'
    ? 'is an OpenZeppelin 3.x timelock, which is not supported: the model covers 4.0 and later'
    : undefined;
}
