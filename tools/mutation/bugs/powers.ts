/** Slips in who may do what. Solady's functions are assembly, which no mechanical change reaches, so they are overridden. */
import { addMember, remove, replace } from '../../solidity/edits.ts';
import type { Bug } from './bug.ts';

function overriding(name: string, contract: Bug['contract'], description: string, member: string): Bug {
  return { name, contract, description, edits: [addMember(member)] };
}

export const powerBugs: Bug[] = [
  {
    name: 'anyone-forces-transfers',
    contract: 'bond',
    description: '`forcedTransfer` needs no role.',
    edits: [remove(/onlyRoles\(FORCE_TRANSFER_ROLE\)(?=\s+returns)/)],
  },
  {
    name: 'protected-holder-can-be-seized',
    contract: 'bond',
    description: 'Forced transfers and burns take bonds from a protected address.',
    edits: [remove('if (isAddressProtected(from)) revert Token__AddressProtected(from);')],
  },
  {
    name: 'validator-is-not-asked',
    contract: 'assets',
    description: 'A deposit passes whatever its validator would say.',
    edits: [replace('validator != address(0)', 'validator == address(this)')],
  },
  overriding(
    'anyone-renounces-ownership',
    'assets',
    "Anyone can renounce in the owner's place.",
    'function renounceOwnership() public payable override { _setOwner(address(0)); }',
  ),
  overriding(
    'renouncing-drops-every-role',
    'bond',
    '`renounceRoles` ignores its mask.',
    'function renounceRoles(uint256) public payable override { _setRoles(msg.sender, 0); }',
  ),
  overriding(
    'handover-lasts-a-second-longer',
    'escrow',
    'A request to become the owner expires one second late.',
    'function _ownershipHandoverValidFor() internal pure override returns (uint64) { return 2 days + 1; }',
  ),
  overriding(
    'cancelled-handover-stays-open',
    'escrow',
    '`cancelOwnershipHandover` only logs.',
    'function cancelOwnershipHandover() public payable override { emit OwnershipHandoverCanceled(msg.sender); }',
  ),
  overriding(
    'handover-is-refused-at-its-last-second',
    'escrow',
    '`completeOwnershipHandover` takes the expiry second as too late.',
    `function completeOwnershipHandover(address heir) public payable override onlyOwner {
      if (block.timestamp == ownershipHandoverExpiresAt(heir)) revert NoHandoverRequest();
      super.completeOwnershipHandover(heir);
    }`,
  ),
  overriding(
    'any-role-counts-as-all',
    'escrow',
    '`hasAllRoles` answers as `hasAnyRole` does.',
    'function hasAllRoles(address user, uint256 roles) public view override returns (bool) { return hasAnyRole(user, roles); }',
  ),
];
