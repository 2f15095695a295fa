/** How the world that every trace starts from comes about: deployment, and then the genesis steps. */
import { ERC1155, ERC20, ERC6909, ERC721, quirkyTokens, trueTypes } from './assets.ts';
import { ADMIN, FREEZER } from './contracts/shared/ownership.ts';
import { accounts, constants, contracts, deployers } from './names.ts';
import { call, predict, withVariant } from './predict.ts';
import { type Call, CONFIGURABLE, DEFAULT_SETUP, type Setup, targetOf } from './steps.ts';
import { type Address, MAX_UINT } from './values.ts';
import { blankWorld, DEFAULT_VARIANT, type Variant, type World } from './world.ts';

const { admin, issuer, module, marketplace, orderbook, user1, user2, user3 } = accounts;
const { assets, bond, erc20, erc721, erc1155, escrow, puppet, registry, timelock } = contracts;

export const BOND_ID = BigInt(constants.BOND_ID);
export const TEST_MODULE_TYPE = constants.FUZZ_ESCROW_TEST_MODULE;
export const users: readonly Address[] = [user1, user2, user3];
/** The timelock's first minimum delay: two days. */
export const USUAL_DELAY = 172_800n;
const STOCK = 10_000n;

/** The `initialize` call that each proxy makes as it is deployed, or the arguments of a constructor. */
export function initializations(setup: Setup, variant: Variant): Call[] {
  const own = (contract: 'escrow' | 'timelock', usual: Call): Call[] => {
    const args = setup.deployWith?.[contract];
    return args || setup.initialize || variant.constructed.includes(contract)
      ? [{ ...usual, args: args ?? usual.args }]
      : [];
  };
  return [
    call(deployers.assets, 'assets.initialize', admin),
    call(deployers.bond, 'bond.initialize', admin, issuer, registry, setup.protectEscrow ? escrow : registry),
    ...own('escrow', call(deployers.escrow, 'escrow.initialize', admin, marketplace, orderbook)),
    ...own('timelock', call(deployers.timelock, 'timelock.initialize', USUAL_DELAY, [admin], [admin], admin)),
  ];
}

/** The steps that follow deployment. Every one must succeed. */
export function genesis(setup: Setup): Call[] {
  const steps = [
    call(admin, 'assets.grantRoles', admin, ADMIN),
    call(admin, 'escrow.grantRoles', admin, ADMIN),
    call(admin, 'escrow.grantRoles', timelock, ADMIN),
    call(admin, 'bond.grantRoles', admin, FREEZER),
    call(admin, 'bond.unpause'),
    call(admin, 'assets.setAsset', erc20, ERC20, true, false),
    call(admin, 'assets.setAsset', erc721, ERC721, true, false),
    call(admin, 'assets.setAsset', erc1155, ERC1155, true, false),
    call(admin, 'assets.setAsset', bond, ERC6909, true, false),
    ...(setup.setAssetManager ? [call(admin, 'escrow.setAssetManager', assets)] : []),
    call(admin, 'escrow.registerModule', TEST_MODULE_TYPE, module),
    ...users.flatMap((user, i) => stockUp(user, BigInt(i + 1))),
    ...hostileCounterparties(),
  ];
  const leftAlone = CONFIGURABLE.filter((name) => !setup.initialize || setup.deployWith?.[name]);
  return steps.filter((step) => !leftAlone.some((name) => targetOf(step) === contracts[name]));
}

function stockUp(user: Address, nft: bigint): Call[] {
  return [
    call(issuer, 'bond.mint', user, BOND_ID, STOCK),
    call(user, 'bond.setOperator', escrow, true),
    call(user, 'erc20.mint', user, STOCK),
    call(user, 'erc20.approve', escrow, MAX_UINT),
    call(user, 'erc721.mint', user, nft),
    call(user, 'erc721.setApprovalForAll', escrow, true),
    call(user, 'erc1155.mint', user, 1n, STOCK),
    call(user, 'erc1155.setApprovalForAll', escrow, true),
  ];
}

/** The quirky tokens are listed and `user1` holds some. The puppet is a module, an ADMIN and a timelock operator. */
function hostileCounterparties(): Call[] {
  const { PROPOSER_ROLE, EXECUTOR_ROLE, CANCELLER_ROLE } = constants;
  return [
    ...quirkyTokens.map((name) =>
      call(admin, 'assets.setAsset', contracts[name], trueTypes.get(contracts[name]) ?? 0n, true, false),
    ),
    call(user1, 'quirky20.mint', user1, 0n, STOCK),
    call(user1, 'quirky721.mint', user1, 1n, 1n),
    call(user1, 'quirky1155.mint', user1, 1n, STOCK),
    call(user1, 'quirky6909.mint', user1, 1n, STOCK),
    call(admin, 'escrow.registerModule', TEST_MODULE_TYPE, puppet),
    call(admin, 'escrow.grantRoles', puppet, ADMIN),
    ...[PROPOSER_ROLE, EXECUTOR_ROLE, CANCELLER_ROLE].map((role) => call(admin, 'timelock.grantRole', role, puppet)),
  ];
}

function afterAll(world: World, steps: readonly Call[]): World {
  return steps.reduce((before, step) => {
    const { world: after, outcome } = predict(before, step);
    if (!outcome.ok) throw new Error(`${step.call} reverts in the model while the world is set up`);
    return after;
  }, world);
}

/** Why the model would not deploy a contract with the setup's arguments, if it would not. */
export function refusedDeployment(setup: Setup): string | undefined {
  for (const step of initializations(setup, DEFAULT_VARIANT)) {
    const { outcome } = predict(blankWorld(), step);
    if (!outcome.ok) return `${step.call} reverts with ${outcome.error}`;
  }
  return undefined;
}

/** The world right after deployment. */
export function deployedWorld(setup: Setup, variant: Variant): World {
  return withVariant(afterAll(blankWorld(), initializations(setup, variant)), variant);
}

/** The world in which a trace's first step runs. */
export function startingWorld(setup: Setup = DEFAULT_SETUP, variant: Variant = DEFAULT_VARIANT): World {
  return afterAll(deployedWorld(setup, variant), genesis(setup));
}
