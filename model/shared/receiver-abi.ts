/** The hooks that a safe transfer calls. */
export const receiverAbi = [
  'function onERC721Received(address operator, address from, uint256 tokenId, bytes data) returns (bytes4)',
  'function onERC1155Received(address operator, address from, uint256 id, uint256 value, bytes data) returns (bytes4)',
  'function onERC1155BatchReceived(address operator, address from, uint256[] ids, uint256[] values, bytes data) returns (bytes4)',
] as const;

export const RECEIVER_HOOKS = ['onERC721Received', 'onERC1155Received', 'onERC1155BatchReceived'];

/** ERC-165, the ERC-1155 receiver, the escrow's own interface, and two that nothing supports. */
export const INTERFACE_IDS = ['0x01ffc9a7', '0x4e2312e0', '0x7bc02fa3', '0x00000000', '0xffffffff'] as const;
