/** A contract that accepts every ERC-721 and ERC-1155 safe transfer, by answering with the hook's own selector. */
import type { Hex } from '../core/values.ts';

export function onERC721Received(): Hex {
  return '0x150b7a02';
}

export function onERC1155Received(): Hex {
  return '0xf23a6e61';
}

export function onERC1155BatchReceived(): Hex {
  return '0xbc197c81';
}
