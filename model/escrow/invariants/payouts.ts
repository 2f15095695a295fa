/** What `withdraw` and `claim` promise. They differ only in who is paid. */
import type { ArgsOf } from '../../core/abi-types.ts';
import { type Action, growth, type Invariant, invariant, succeeds } from '../../core/invariant.ts';
import type { Address } from '../../core/values.ts';
import type { Asset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { balance, isValidPayout, movesExactly, recordOf } from './readings.ts';

type Payout = Action<ArgsOf<'escrow.withdraw' | 'escrow.claim'>>;

const assetOf = ({ before, args: [id] }: Payout): Asset => recordOf(before, id).asset;
const payeeOf = ({ before, args: [id, , beneficiary] }: Payout): Address =>
  beneficiary ?? recordOf(before, id).depositor;

function paysAnotherExactly(action: Payout): boolean {
  return action.ok && payeeOf(action) !== contracts.escrow && movesExactly(action, assetOf(action));
}

function payoutInvariants(group: string, name: 'withdraw' | 'claim', payee: string): Invariant[] {
  const on = [`escrow.${name}`] as const;
  const exactly = `\`${name}\` succeeds with a token that moves exactly, and the ${payee} is not the escrow itself`;
  return [
    invariant({
      id: `${group}0`,
      claim: "The record's amount falls by the amount paid.",
      when: `\`${name}\` succeeds`,
      on,
      applies: succeeds,
      holds: (action) => growth(action, (state) => recordOf(state, action.args[0]).amount) === -action.args[1],
    }),
    invariant({
      id: `${group}1`,
      claim: `The ${payee}'s balance grows by the amount.`,
      when: exactly,
      on,
      applies: paysAnotherExactly,
      holds: (action) => growth(action, (state) => balance(state, assetOf(action), payeeOf(action))) === action.args[1],
    }),
    invariant({
      id: `${group}2`,
      claim: "The escrow's balance falls by the amount.",
      when: exactly,
      on,
      applies: paysAnotherExactly,
      holds: (action) =>
        growth(action, (state) => balance(state, assetOf(action), contracts.escrow)) === -action.args[1],
    }),
    invariant({
      id: `${group}3`,
      claim: `A valid \`${name}\` succeeds.`,
      when: `a module of the escrow's type asks for no more than is left of a well-behaved token, which can move to the ${payee}`,
      on,
      applies: (action) => isValidPayout(action, action.args[0], action.args[1], action.args[2]),
      holds: succeeds,
    }),
  ];
}

export const withdrawInvariants = payoutInvariants('ESCR-3', 'withdraw', 'depositor');
export const claimInvariants = payoutInvariants('ESCR-4', 'claim', 'beneficiary');
