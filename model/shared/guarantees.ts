/** What the escrow, the asset manager and the bond each promise of their owner, their roles and their code. */
import { type Effects, type Guarantee, guarantee } from '../core/guarantee.ts';
import { MAX_UINT } from '../core/values.ts';
import type { Owned } from './ownership.ts';

export function isByOwner(contract: Owned, { callers, before }: Effects): boolean {
  return callers.includes(before.view(`${contract}.owner`));
}

/** The owner counts, since it can give itself any role. */
export function isByRole(contract: Owned, effects: Effects, roles = MAX_UINT): boolean {
  return (
    isByOwner(contract, effects) ||
    effects.callers.some((caller) => (effects.before.view(`${contract}.rolesOf`, caller) & roles) !== 0n)
  );
}

export function ownershipGuarantees(contract: Owned, prefix: string): Guarantee[] {
  return [
    guarantee({
      id: `${prefix}-POWERS`,
      claim:
        'The owner and the roles change only for the owner, or by renouncing. Only an account asks to be the heir.',
      holds(effects) {
        const { callers, changes, alters } = effects;
        const isUnchanged =
          !alters(`${contract}.owner`) &&
          changes(`${contract}.rolesOf`).every(
            ({ args: [account], before, after }) => callers.includes(account) && (after & ~before) === 0n,
          ) &&
          changes(`${contract}.ownershipHandoverExpiresAt`).every(({ args: [heir] }) => callers.includes(heir));
        return isUnchanged || isByOwner(contract, effects);
      },
    }),
    guarantee({
      id: `${prefix}-CODE`,
      claim: 'Other code runs in its place, or an initializer runs again, only for the owner or the holder of a role.',
      isAboutCode: true,
      holds: (effects) =>
        !(effects.replacesCode || effects.borrowsCode || effects.initializes) || isByRole(contract, effects),
    }),
  ];
}
