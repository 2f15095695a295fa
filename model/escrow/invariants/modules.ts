/** What `registerModule` and `deactivateModule` promise. */
import type { ArgsOf } from '../../core/abi-types.ts';
import { type Action, growth, invariant, succeeds } from '../../core/invariant.ts';
import { ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { isTrueAsset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { balance, isAdmin } from './readings.ts';

function isWellFormed({ before, from, value, args: [type, module] }: Action<ArgsOf<'escrow.registerModule'>>): boolean {
  return value === 0n && type !== ZERO_BYTES32 && module !== ZERO_ADDRESS && isAdmin(before, from);
}

export const moduleInvariants = [
  invariant({
    id: 'ESCR-61',
    claim: 'No balance, true reserve or sum of escrow records changes.',
    when: '`registerModule` or `deactivateModule` succeeds',
    on: ['escrow.registerModule', 'escrow.deactivateModule'],
    applies: succeeds,
    holds: (action) =>
      action.assets
        .filter(isTrueAsset)
        .every(
          (asset) =>
            growth(action, (state) => balance(state, asset, contracts.escrow)) === 0n &&
            growth(action, (state) => state.reserved(asset)) === 0n &&
            growth(action, (state) => state.escrowed(asset)) === 0n,
        ),
  }),
  invariant({
    id: 'ESCR-62',
    claim: 'The module has no type, and is no longer authorized.',
    when: '`deactivateModule` succeeds',
    on: ['escrow.deactivateModule'],
    applies: succeeds,
    holds: ({ after, args: [type, module] }) =>
      after.view('escrow.moduleTypeOf', module) === ZERO_BYTES32 &&
      !after.view('escrow.isAuthorizedModule', type, module),
  }),
  invariant({
    id: 'ESCR-63',
    claim: 'A valid registration succeeds.',
    when: 'an ADMIN registers a non-zero address that has no type, under a non-zero type',
    on: ['escrow.registerModule'],
    applies: (action) =>
      isWellFormed(action) && action.before.view('escrow.moduleTypeOf', action.args[1]) === ZERO_BYTES32,
    holds: succeeds,
  }),
  invariant({
    id: 'ESCR-64',
    claim: 'It reverts with `ModuleHasActiveEscrows` if the module has active escrows, and otherwise succeeds.',
    when: 'an ADMIN deactivates a module under its own type',
    on: ['escrow.deactivateModule'],
    applies: (action) =>
      isWellFormed(action) && action.before.view('escrow.moduleTypeOf', action.args[1]) === action.args[0],
    holds: ({ before, ok, error, args: [, module] }) =>
      before.activeEscrows(module) > 0n ? error === 'EscrowManager__ModuleHasActiveEscrows' : ok,
  }),
];
