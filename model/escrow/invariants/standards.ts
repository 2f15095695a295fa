/** The escrow's support for ERC-20, ERC-721 and ERC-1155, and its refusal of the asset type NONE. */
import type { ArgsOf } from '../../core/abi-types.ts';
import { type Action, invariant, succeeds } from '../../core/invariant.ts';
import { ZERO_ADDRESS } from '../../core/values.ts';
import { type Asset, ERC721, NONE } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { isValidDeposit } from './deposits.ts';
import { balance, isAdmin, isValidPayout, isWellBehaved, recordOf, sweepable } from './readings.ts';

function isOrdinaryUse(action: Action<unknown>): boolean {
  switch (action.fn?.name) {
    case 'createEscrow': {
      const deposit = action as Action<ArgsOf<'escrow.createEscrow'>>;
      return deposit.args[2] !== contracts.bond && isValidDeposit(deposit);
    }
    case 'withdraw': {
      const [id, amount] = action.args as ArgsOf<'escrow.withdraw'>;
      return recordOf(action.before, id).asset.token !== contracts.bond && isValidPayout(action, id, amount);
    }
    default:
      // An approval for anyone but the zero address, or a getter.
      return action.value === 0n && (action.args as unknown[])[0] !== ZERO_ADDRESS;
  }
}

function strayNfts({ assets, after }: Action<unknown>): Asset[] {
  return assets.filter(
    (asset) =>
      asset.type === ERC721 &&
      isWellBehaved(asset) &&
      balance(after, asset, contracts.escrow) === 1n &&
      after.escrowed(asset) === 0n,
  );
}

export const standardInvariants = [
  invariant({
    id: 'ESCR-70',
    claim: 'Approving, depositing, reading back and withdrawing an ERC-20, ERC-721 or ERC-1155 succeeds.',
    when: 'the deposit or withdrawal is valid, or the call is an approval, `escrows` or `supportsInterface`',
    on: [
      'erc20.approve',
      'erc721.setApprovalForAll',
      'erc1155.setApprovalForAll',
      'escrow.createEscrow',
      'escrow.escrows',
      'escrow.supportsInterface',
      'escrow.withdraw',
    ],
    applies: isOrdinaryUse,
    holds: succeeds,
  }),
  invariant({
    id: 'ESCR-71',
    claim: 'The NFT counts as held: its sweepable amount is one.',
    when: 'a call succeeds and leaves the escrow owning an NFT that no record covers',
    applies: (action) => action.ok && strayNfts(action).length > 0,
    holds: (action) => strayNfts(action).every((asset) => sweepable(action.after, asset) === 1n),
  }),
  invariant({
    id: 'ESCR-72',
    claim: 'The call reverts with `InvalidAssetType`.',
    when: "`getSweepableAmount`, or an ADMIN's `sweep`, names the asset type NONE",
    on: ['escrow.getSweepableAmount', 'escrow.sweep'],
    applies: ({ before, fn, from, value, args: [type] }) =>
      type === NONE && value === 0n && (fn?.view === true || isAdmin(before, from)),
    holds: ({ error }) => error === 'EscrowManager__InvalidAssetType',
  }),
];
