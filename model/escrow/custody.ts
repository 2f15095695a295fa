/**
 * How the escrow counts and moves tokens of each standard. It goes by the asset's listed type and calls by selector,
 * so a token listed under the wrong standard answers whichever of these calls it happens to have.
 */
import { catching, revertWithoutData } from '../core/revert.ts';
import type { Address, Answer } from '../core/values.ts';
import { codeAt } from '../core/world.ts';
import { type Asset, ERC1155, ERC20, ERC721 } from '../fixtures/assets.ts';
import type { Tx } from './rules.ts';

/** How much of the asset the escrow holds. */
export function held(tx: Tx, { type, token, id }: Asset): bigint {
  switch (type) {
    case ERC20:
      return amountIn(tx.call(token, 'balanceOf(address)', tx.self));
    case ERC721: {
      if (codeAt(tx.world, token) === undefined) revertWithoutData();
      // Solidity's `try` catches a revert, but not an answer that is too short.
      const owner = catching(() => tx.call(token, 'ownerOf(uint256)', id)) ?? revertWithoutData();
      return owner === tx.self ? 1n : 0n;
    }
    default:
      return amountIn(tx.call(token, 'balanceOf(address,uint256)', tx.self, id));
  }
}

/** Has the token move the amount. Of the four standards, only ERC-20 and ERC-6909 answer. */
export function move(tx: Tx, { type, token, id }: Asset, from: Address, to: Address, amount: bigint): void {
  switch (type) {
    case ERC20: {
      const answer =
        from === tx.self
          ? tx.call(token, 'transfer(address,uint256)', to, amount)
          : tx.call(token, 'transferFrom(address,address,uint256)', from, to, amount);
      if (answer !== true && answer !== undefined) tx.revert('SafeERC20FailedOperation', token);
      return;
    }
    case ERC721:
      tx.call(token, 'safeTransferFrom(address,address,uint256)', from, to, id);
      return;
    case ERC1155:
      tx.call(token, 'safeTransferFrom(address,address,uint256,uint256,bytes)', from, to, id, amount, '0x');
      return;
    default: {
      const answer = tx.call(token, 'transferFrom(address,address,uint256,uint256)', from, to, id, amount);
      if (typeof answer !== 'boolean') revertWithoutData();
      if (!answer) tx.revert('EscrowManager__TokensTransferFailed');
    }
  }
}

function amountIn(answer: Answer): bigint {
  if (typeof answer !== 'bigint') revertWithoutData();
  return answer;
}
