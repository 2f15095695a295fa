/** A second, correct implementation: the bundled logic over other storage, linked to a library and compiled via IR. */
import {
  addMember,
  type Edit,
  editedTarget,
  inFile,
  insertAfter,
  remove,
  replace,
  ROLES_FILE,
} from '../../../tools/solidity/edits.ts';
import { defaultSettings, type Target } from '../../../tools/solidity/target.ts';

const LIBRARY_FILE = 'test/support/contracts/AddressExtensions.sol';
const ERC6909_FILE = '@openzeppelin/contracts-upgradeable/token/ERC6909/ERC6909Upgradeable.sol';

const importLibrary = insertAfter('pragma solidity ^0.8.28;', `import {AddressExtensions} from "${LIBRARY_FILE}";`);
const checkInLibrary = replace(
  /if \((\w+) == address\(0\)\) revert ZeroAddress\(\);/g,
  'AddressExtensions.requireNonZero($1);',
);

/** State from slot zero up, in place of an ERC-7201 namespace, and role functions that call the library. */
function plainAndLinked(struct: string): Edit[] {
  return [
    replace(/bytes32 private constant STORAGE_LOCATION = \w+;/, `${struct} private _state;`),
    replace(':= STORAGE_LOCATION', ':= _state.slot'),
    inFile(ROLES_FILE, importLibrary),
    inFile(ROLES_FILE, checkInLibrary),
  ];
}

const escrow: Edit[] = [
  ...plainAndLinked('EscrowStorage'),
  importLibrary,
  checkInLibrary,
  replace('if (depositor == address(0))', 'if (AddressExtensions.isZero(depositor))'),
  replace(
    /struct EscrowStorage \{[^}]*\}/,
    `struct Module {
      uint256 activeEscrows;
      bytes32 moduleType;
    }
    struct EscrowStorage {
      mapping(address token => mapping(uint256 tokenId => uint256[5])) reserved;
      mapping(address module => Module) modules;
      Escrow[] records;
      Escrow blank;
      address assetManager;
      uint96 lastEscrowId;
      // No getter reads this.
      uint256 payoutCount;
    }`,
  ),
  insertAfter('escrow.amount -= amount;', '$.payoutCount += 1;'),

  // Records are an array.
  replace(/\$\.escrows\[escrowId\] = (.*);/, '$$.records.push($1);'),
  replace(/_storage\(\)\.escrows\[escrowId\]/g, '_record(escrowId)'),
  addMember(`function _record(uint256 escrowId) private view returns (Escrow storage) {
    return escrowId == 0 || escrowId > _state.records.length ? _state.blank : _state.records[escrowId - 1];
  }`),

  // A module is one struct, and its authorization follows from its type.
  replace(/\.moduleTypes\[([\w.]+)\]/g, '.modules[$1].moduleType'),
  replace(/\.activeEscrows\[([\w.]+)\]/g, '.modules[$1].activeEscrows'),
  remove(/^.*\$\.authorized.*$/gm),
  replace(
    '_storage().authorized[moduleType][moduleAddress]',
    'moduleType != bytes32(0) && _state.modules[moduleAddress].moduleType == moduleType',
  ),

  // Reserves are nested, with the asset type last.
  replace(/\[_assetKey\(([\w.]+), ([\w.]+), ([\w.]+)\)\]/g, '[$2][$3][uint8($1)]'),
];

const assets: Edit[] = [
  ...plainAndLinked('AssetStorage'),
  replace(
    'mapping(address token => mapping(uint256 tokenId => bool))',
    'mapping(uint256 tokenId => mapping(address token => bool))',
  ),
  replace(/allowedIds\[token\]\[tokenId\]/g, 'allowedIds[tokenId][token]'),
];

const bond: Edit[] = [
  ...plainAndLinked('TokenStorage'),
  inFile(ERC6909_FILE, replace(/(ERC6909StorageLocation = )\w+;/, `$1 0x${'64'.padStart(64, '0')};`)),
];

const settings = { ...defaultSettings, viaIR: true, optimizer: { enabled: true, runs: 200 } };

export const relaidTargets: readonly Target[] = [
  editedTarget('escrow', escrow),
  editedTarget('assets', assets),
  editedTarget('bond', bond),
  { name: 'TimelockController', file: '@openzeppelin/contracts/governance/TimelockController.sol' },
  { name: 'AddressExtensions', file: LIBRARY_FILE },
].map((target) => ({ ...target, settings }));
