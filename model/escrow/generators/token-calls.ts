/** Calls that change the escrow's surroundings: token balances and approvals, the bond's switches, and the listings. */
import { someBytes } from '../../core/generate/boundaries.ts';
import { type CallBuilder, type Flow, type Scenario, type Script, withoutSetup } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, type Hex, MAX_UINT, toBytes32 } from '../../core/values.ts';
import { type Asset, ERC721, trueTypes } from '../../fixtures/assets.ts';
import { accounts, contracts, TEST_MODULE_TYPE, users } from '../../names.ts';
import { assetOf, balanceOf, freeBalanceOf, provide, someAmount, someAsset, someReceiver, transfer } from './tokens.ts';

const { admin, issuer } = accounts;
const { bond, erc721, escrow } = contracts;

/** A holder sends tokens somewhere, and most often into the escrow. */
export const push: CallBuilder = (scenario) => {
  const { random } = scenario;
  return pushOf(
    scenario,
    random.chance(0.3) ? assetOf(scenario, bond) : someAsset(scenario),
    random.chance(0.7) ? escrow : someReceiver(scenario),
  );
};

export function* pushOf(scenario: Scenario, asset: Asset, to: Address): Script<Call> {
  const owner = asset.token === erc721 ? scenario.world.erc721.owners.get(asset.id) : undefined;
  const holder = owner ?? scenario.actor ?? scenario.random.pick(users);
  const amount = yield* provide(scenario, asset, holder, asset.type === ERC721 ? 1n : someAmount(scenario));
  return transfer(asset, holder, to, amount);
}

export function pushBatchTo(receiver: Address): CallBuilder {
  return withoutSetup((scenario) => {
    const { random } = scenario;
    const holder = random.pick(users);
    return call(
      holder,
      'erc1155.safeBatchTransferFrom',
      holder,
      receiver,
      [1n, random.pick([1n, 2n])],
      [random.between(0n, 3n), 0n],
      '0x',
    );
  });
}

/** Data comes with a transfer, and a receiver's hook is called by someone who is no token. */
export function pushWithDataTo(receiver: 'escrow' | 'timelock'): Flow {
  return function* ({ random, actors, world }) {
    const holder = random.pick(users);
    const newest = toBytes32(world.escrow.lastId);
    const word = (): string => toBytes32(BigInt(random.pick([newest, random.pick(actors), TEST_MODULE_TYPE]))).slice(2);
    const samples = [
      someBytes(random),
      newest,
      ...[1, 2, 3].map((words): Hex => `0x${random.times(words, word).join('')}`),
    ];
    for (const data of samples)
      yield call(holder, 'erc1155.safeTransferFrom', holder, contracts[receiver], 1n, 1n, data);
    const [from, operator] = [random.pick(actors), random.pick([...actors, accounts.module, accounts.module])];
    yield call(from, `${receiver}.onERC721Received`, operator, holder, 1n, random.pick(samples));
    yield call(from, `${receiver}.onERC1155Received`, operator, holder, 1n, 1n, random.pick([newest, ...samples]));
    yield call(from, `${receiver}.onERC1155BatchReceived`, operator, holder, [1n], [1n], random.pick(samples));
  };
}

export const changeApproval = withoutSetup((scenario) => {
  const { random } = scenario;
  const holder = random.pick(users);
  const spender = random.chance(0.8) ? escrow : random.pick(scenario.actors);
  const amount = random.pick([0n, someAmount(scenario), someAmount(scenario), MAX_UINT]);
  return random.pick([
    call(holder, 'erc20.approve', spender, amount),
    call(holder, 'bond.approve', spender, random.pick(scenario.bondIds), amount),
    call(
      holder,
      random.pick(['bond.setOperator', 'erc721.setApprovalForAll', 'erc1155.setApprovalForAll'] as const),
      spender,
      random.chance(0.4),
    ),
  ]);
});

export const restrictBond = withoutSetup((scenario) => {
  const { random, world } = scenario;
  const asset = assetOf(scenario, bond);
  const holder = random.pick([...users, escrow]);
  const free = freeBalanceOf(world, asset, holder);
  return random.pick<() => Call>([
    () => call(admin, world.bond.paused ? 'bond.unpause' : 'bond.pause'),
    () => call(issuer, world.bond.pausedIds.get(asset.id) ? 'bond.unpauseTokenId' : 'bond.pauseTokenId', asset.id),
    () => call(admin, 'bond.freezePartialTokens', holder, asset.id, scenario.upTo(free)),
    () =>
      call(
        admin,
        'bond.unfreezePartialTokens',
        holder,
        asset.id,
        scenario.upTo(balanceOf(world, asset, holder) - free),
      ),
    () => call(random.pick(users), 'bond.transferFrom', holder, someReceiver(scenario), asset.id, scenario.upTo(free)),
    () => call(admin, 'bond.grantRoles', random.pick(scenario.actors), random.between(0n, 8n)),
  ])();
});

/** Disables a token, lists it under another standard, or enforces its ids. */
export const relist = withoutSetup((scenario) => {
  const { random, world } = scenario;
  const { token, id } = someAsset(scenario);
  if (world.assets.listings.get(token)?.enforcesIds && random.chance(0.6))
    return call(admin, 'assets.setAssetTokenId', token, id, random.chance(0.6));
  const type = random.chance(0.6) ? (trueTypes.get(token) ?? 0n) : random.between(0n, 4n);
  return call(admin, 'assets.setAsset', token, type, random.chance(0.65), random.chance(0.3));
});
