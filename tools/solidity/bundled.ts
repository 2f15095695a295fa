/** The contracts that ship with the package. */
import type { Target } from './target.ts';

/** The four that a user's build can replace. */
export const protocolTargets = {
  escrow: { name: 'EscrowManager', file: 'contracts/EscrowManager.sol' },
  assets: { name: 'AssetManager', file: 'contracts/AssetManager.sol' },
  bond: { name: 'DEUSSToken', file: 'contracts/DEUSSToken.sol' },
  timelock: { name: 'TimelockController', file: 'contracts/TimelockController.sol' },
} as const satisfies Record<string, Target>;

export type ProtocolContract = keyof typeof protocolTargets;

function definedIn(file: string, ...names: string[]): Target[] {
  return names.map((name) => ({ name, file }));
}

export const bundledTargets: readonly Target[] = [
  ...Object.values(protocolTargets),
  ...definedIn('contracts/fixtures/FixtureRegistry.sol', 'FixtureRegistry'),
  ...definedIn('contracts/fixtures/FixtureValidator.sol', 'FixtureValidator'),
  ...definedIn('contracts/fixtures/FixtureTokens.sol', 'FixtureERC20', 'FixtureERC721', 'FixtureERC1155'),
  ...definedIn('contracts/fixtures/Impostor.sol', 'Impostor'),
  ...definedIn('contracts/fixtures/Puppet.sol', 'Puppet'),
  ...definedIn('contracts/fixtures/QuirkyTokens.sol', 'QuirkyERC20', 'QuirkyERC721', 'QuirkyERC1155', 'QuirkyERC6909'),
  ...definedIn('contracts/fixtures/WeirdToken.sol', 'WeirdToken', 'WeirdAlias'),
  ...definedIn('@openzeppelin/contracts/proxy/beacon/BeaconProxy.sol', 'BeaconProxy'),
  ...definedIn('@openzeppelin/contracts/proxy/beacon/UpgradeableBeacon.sol', 'UpgradeableBeacon'),
  ...definedIn('@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol', 'ERC1967Proxy'),
];
