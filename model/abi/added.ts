/** What the model covers beyond the specified interfaces: more of OpenZeppelin's functions, and the fixtures. */

const receiver = [
  'function onERC721Received(address operator, address from, uint256 tokenId, bytes data) returns (bytes4)',
  'function onERC1155Received(address operator, address from, uint256 id, uint256 value, bytes data) returns (bytes4)',
  'function onERC1155BatchReceived(address operator, address from, uint256[] ids, uint256[] values, bytes data) returns (bytes4)',
] as const;

const quirky = [
  'function behave(uint256 quirk, uint256 margin, uint256 hook)',
  'function isHonest() view returns (bool)',
  'function mint(address to, uint256 id, uint256 amount)',
  'function burn(address from, uint256 id, uint256 amount)',
] as const;

export const functions = {
  escrow: receiver,
  timelock: [
    ...receiver,
    'function getRoleAdmin(bytes32 role) view returns (bytes32)',
    'function supportsInterface(bytes4 interfaceId) view returns (bool)',
    'function DEFAULT_ADMIN_ROLE() view returns (bytes32)',
    'function PROPOSER_ROLE() view returns (bytes32)',
    'function EXECUTOR_ROLE() view returns (bytes32)',
    'function CANCELLER_ROLE() view returns (bytes32)',
  ],
  erc721: ['function isApprovedForAll(address owner, address operator) view returns (bool)'],
  erc1155: [
    'function safeBatchTransferFrom(address from, address to, uint256[] ids, uint256[] amounts, bytes data)',
    'function isApprovedForAll(address account, address operator) view returns (bool)',
  ],
  quirky20: [
    ...quirky,
    'function transfer(address to, uint256 amount) returns (bool)',
    'function transferFrom(address from, address to, uint256 amount) returns (bool)',
    'function balanceOf(address account) view returns (uint256)',
  ],
  quirky721: [
    ...quirky,
    'function safeTransferFrom(address from, address to, uint256 tokenId)',
    'function ownerOf(uint256 tokenId) view returns (address)',
  ],
  quirky1155: [
    ...quirky,
    'function safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes data)',
    'function balanceOf(address account, uint256 id) view returns (uint256)',
  ],
  quirky6909: [
    ...quirky,
    'function transferFrom(address from, address to, uint256 id, uint256 amount) returns (bool)',
    'function balanceOf(address account, uint256 id) view returns (uint256)',
  ],
  puppet: [
    ...receiver,
    'function perform(address target, uint256 value, bytes data) payable returns (bytes)',
    'function arm(address[] targets, bytes[] payloads, bool passOn)',
    'function react()',
    'function fail(bytes reason) pure',
    'function setRefusal(uint256 refusal)',
  ],
} as const;

const moved = ['event Moved(address operator, address from, address to, uint256 id, uint256 amount)'] as const;

export const events = {
  erc1155: [
    'event TransferBatch(address indexed operator, address indexed from, address indexed to, uint256[] ids, uint256[] values)',
  ],
  quirky20: moved,
  quirky721: moved,
  quirky1155: moved,
  quirky6909: moved,
  puppet: ['event Result(bool success, bytes data)', 'event Received(bytes data)'],
} as const;

export const errors = [
  'error FailedInnerCall()',
  'error ERC1155InvalidArrayLength(uint256 idsLength, uint256 valuesLength)',
  'error QuirkyInsufficientBalance(address holder, uint256 id)',
  'error QuirkyNoOwner(uint256 id)',
  'error PuppetRefused()',
  'error PuppetFailed(bytes reason)',
] as const;
