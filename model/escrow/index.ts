/** The EscrowManager's description: all that Lockstep knows about it. */
import { defineContract } from '../core/contract.ts';
import { optionalOwnership } from '../shared/ownership.ts';
import { RECEIVER_HOOKS } from '../shared/receiver-abi.ts';
import { abi } from './abi.ts';
import { generators } from './generators/index.ts';
import { stories } from './generators/stories.ts';
import { escrowGuarantees } from './invariants/guarantees.ts';
import { escrowInvariants } from './invariants/index.ts';
import { observation, state } from './observation.ts';
import { reverts } from './reverts.ts';
import * as rules from './rules.ts';
import { shrinking } from './shrinking.ts';

declare module '../core/abi-types.ts' {
  interface Abis {
    escrow: typeof abi;
  }
}

declare module '../core/world.ts' {
  interface World {
    escrow: rules.EscrowState;
  }
}

const ASSET_TYPES = ['NONE', 'ERC20', 'ERC721', 'ERC1155', 'ERC6909'];
const display = { enums: { assetType: ASSET_TYPES, getAssetType: ASSET_TYPES, validateAsset: ASSET_TYPES } };

export const escrow = defineContract<typeof abi, rules.EscrowState, rules.Rules>({
  abi,
  optional: [
    ...RECEIVER_HOOKS,
    ...optionalOwnership('revokeRoles(address,uint256)', 'transferOwnership(address)', 'owner()', 'rolesOf(address)'),
    'ADMIN',
    'MARKETPLACE_MODULE',
    'ORDERBOOK_MARKETPLACE_MODULE',
  ],
  state,
  rules,
  reverts,
  invariants: [...escrowInvariants, ...escrowGuarantees],
  observation,
  generators: { ...generators, stories },
  shrinking,
  traits: { atomic: true, awaitsInitializer: true, display },
});
