/** All that is particular to the contracts of our world. The rest of this folder takes it as data. */
import { functions, functionsOf, known } from '../../model/abi/catalog.ts';
import type { Build, Replaceable, Subject } from './build.ts';
import type { Role } from './role.ts';

export const BUNDLED_NAMES: Record<keyof Build, string> = {
  escrow: 'EscrowManager',
  assets: 'AssetManager',
  bond: 'DEUSSToken',
  timelock: 'TimelockController',
  registry: 'FixtureRegistry',
  erc20: 'FixtureERC20',
  erc721: 'FixtureERC721',
  erc1155: 'FixtureERC1155',
  quirky20: 'QuirkyERC20',
  quirky721: 'QuirkyERC721',
  quirky1155: 'QuirkyERC1155',
  quirky6909: 'QuirkyERC6909',
  puppet: 'Puppet',
  proxy: 'BeaconProxy',
  beacon: 'UpgradeableBeacon',
};

function role(id: Replaceable, title: string, testedWith: Subject, telling: RegExp): Role<Replaceable> {
  const specified = functions.filter((fn) => fn.contract === id && fn.specified);
  return {
    id,
    title,
    testedWith,
    usualName: BUNDLED_NAMES[id],
    required: specified.map(({ signature }) => signature),
    telling: specified.filter(({ name }) => telling.test(name)).map(({ signature }) => signature),
    initializer: known(functionsOf[id], 'initialize').signature,
  };
}

/** A 5.x timelock may keep the old role's name, but 4.x has none of the custom errors. */
const refuseVersion4: Role['unsupported'] = ({ functions, errors }) =>
  functions.some(({ signature }) => signature === 'TIMELOCK_ADMIN_ROLE()') &&
  !errors.some((error) => /^Timelock(UnexpectedOperationState|InsufficientDelay)$/.test(error))
    ? 'has TIMELOCK_ADMIN_ROLE and lacks the errors of 5.x, so it is an OpenZeppelin 4.x timelock, which is not supported'
    : undefined;

export const ROLES: readonly Role<Replaceable>[] = [
  role('escrow', 'escrow', 'escrow', /escrow|module|sweep|withdraw|claim/i),
  role('assets', 'asset manager', 'escrow', /asset/i),
  role('bond', 'bond', 'escrow', /freeze|frozen|token/i),
  {
    ...role('timelock', 'timelock', 'timelock', /schedule|execute|cancel|delay|timestamp|operation/i),
    unsupported: refuseVersion4,
  },
];
