/** The steps that follow deployment: they hand out powers and tokens, and list the assets. */
import { FREEZER } from '../bond/roles.ts';
import { actorsIn } from '../core/generate/state-values.ts';
import { view } from '../core/predict.ts';
import { type Call, call, type Setup } from '../core/steps.ts';
import { type Address, type Bytes32, MAX_UINT } from '../core/values.ts';
import type { World } from '../core/world.ts';
import { ERC1155, ERC20, ERC6909, ERC721, quirkyTokens, trueTypes } from '../fixtures/assets.ts';
import { accounts, BOND_ID, constants, contracts, TEST_MODULE_TYPE, users } from '../names.ts';
import { ADMIN } from '../shared/ownership.ts';

const { admin, issuer, module, user1 } = accounts;
const { assets, bond, erc20, erc721, erc1155, escrow, puppet, timelock } = contracts;

const STOCK = 10_000n;

/** Whoever may grant the role: `admin` if it can, and the timelock itself if nobody else can. */
function granterOf(world: World, role: Bytes32): Address {
  const needed = view(world, 'timelock.getRoleAdmin', role);
  const actors = [admin, ...actorsIn(world, world.system.subjects)];
  return (
    actors.find((actor) => world.system.canSend(actor) && view(world, 'timelock.hasRole', needed, actor)) ?? timelock
  );
}

/** A build that is deployed in its own way may have another owner. */
const ownerOf = ({ escrow: { owner } }: World): Address => owner;

export function genesis(setup: Setup, deployed: World): Call[] {
  return [
    call(admin, 'assets.grantRoles', admin, ADMIN),
    call(ownerOf(deployed), 'escrow.grantRoles', admin, ADMIN),
    call(ownerOf(deployed), 'escrow.grantRoles', timelock, ADMIN),
    call(admin, 'bond.grantRoles', admin, FREEZER),
    call(admin, 'bond.unpause'),
    call(admin, 'assets.setAsset', erc20, ERC20, true, false),
    call(admin, 'assets.setAsset', erc721, ERC721, true, false),
    call(admin, 'assets.setAsset', erc1155, ERC1155, true, false),
    call(admin, 'assets.setAsset', bond, ERC6909, true, false),
    ...(setup.setAssetManager ? [call(admin, 'escrow.setAssetManager', assets)] : []),
    call(admin, 'escrow.registerModule', TEST_MODULE_TYPE, module),
    ...users.flatMap((user, i) => stockUp(user, BigInt(i + 1))),
    ...hostileCounterparties(deployed),
  ];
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
function hostileCounterparties(deployed: World): Call[] {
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
    call(ownerOf(deployed), 'escrow.grantRoles', puppet, ADMIN),
    ...[PROPOSER_ROLE, EXECUTOR_ROLE, CANCELLER_ROLE].map((role) =>
      call(granterOf(deployed, role), 'timelock.grantRole', role, puppet),
    ),
  ];
}
