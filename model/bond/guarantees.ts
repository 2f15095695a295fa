/** What the bond promises of any call. Its owner and its issuer are trusted. */
import { type Effects, type Guarantee, guarantee } from '../core/guarantee.ts';
import { type Address, MAX_UINT } from '../core/values.ts';
import { accounts } from '../names.ts';
import { isByOwner, isByRole, ownershipGuarantees } from '../shared/guarantees.ts';
import { FORCER, FREEZER } from './roles.ts';

function isTrusted(effects: Effects): boolean {
  const issuer = effects.before.tryView('bond.bondRegistry') ?? accounts.issuer;
  return effects.callers.includes(issuer) || isByOwner('bond', effects);
}

const isProtected = ({ before }: Effects, account: Address): boolean =>
  before.tryView('bond.isAddressProtected', account) === true;

function isConsented({ before, after, callers }: Effects, holder: Address, id: bigint, amount: bigint): boolean {
  const spentBy = (spender: Address): bigint => {
    const allowed = before.view('bond.allowance', holder, spender, id);
    const isUnlimited = spender === holder || allowed === MAX_UINT || before.view('bond.isOperator', holder, spender);
    return isUnlimited ? amount : allowed - after.view('bond.allowance', holder, spender, id);
  };
  return callers.reduce((sum, caller) => sum + spentBy(caller), 0n) >= amount;
}

function mayFall(effects: Effects, holder: Address, id: bigint, amount: bigint): boolean {
  const { before, after } = effects;
  if (isByRole('bond', effects, FORCER) && !isProtected(effects, holder)) return true;
  return (
    isConsented(effects, holder, id, amount) &&
    !before.view('bond.isTokenPaused', id) &&
    before.view('registry.isAccountEnabled', holder) &&
    after.view('bond.balanceOf', holder, id) >= after.view('bond.frozenBalanceOf', holder, id)
  );
}

function mayRise(effects: Effects, holder: Address): boolean {
  return (
    (!isProtected(effects, holder) || effects.callers.includes(holder)) &&
    effects.before.view('registry.isAccountEnabled', holder)
  );
}

export const bondGuarantees: readonly Guarantee[] = [
  guarantee({
    id: 'BOND-BALANCES',
    claim:
      'Only the issuer or the owner makes bonds. For anyone else they move only as a transfer, or a forced one, would move them.',
    holds(effects) {
      const moves = effects.changes('bond.balanceOf');
      if (moves.length === 0 || isTrusted(effects)) return true;
      const made = (wanted: bigint): bigint =>
        moves.reduce((sum, { args: [, id], before, after }) => (id === wanted ? sum + after - before : sum), 0n);
      return (
        !effects.before.view('bond.paused') &&
        moves.every(({ args: [holder, id], before, after }) =>
          after > before ? made(id) <= 0n && mayRise(effects, holder) : mayFall(effects, holder, id, before - after),
        )
      );
    },
  }),
  guarantee({
    id: 'BOND-CONTROLS',
    claim:
      'Only a holder approves others. Frozen amounts, pauses, protection and the registries change only for those with the power.',
    holds(effects) {
      const { alters, callers, changes } = effects;
      const isApproved =
        changes('bond.allowance').every(
          ({ args: [holder], before, after }) => after < before || callers.includes(holder),
        ) && changes('bond.isOperator').every(({ args: [holder], after }) => !after || callers.includes(holder));
      const isFreezing = alters('bond.frozenBalanceOf') && !isByRole('bond', effects, FREEZER | FORCER);
      const isPausing = (alters('bond.paused') || alters('bond.isTokenPaused')) && !isByRole('bond', effects);
      const isConfiguring = ['bond.isAddressProtected', 'bond.bondRegistry', 'bond.entityRegistry'].some(alters);
      return isApproved && (!(isFreezing || isPausing || isConfiguring) || isTrusted(effects));
    },
  }),
  ...ownershipGuarantees('bond', 'BOND'),
];
