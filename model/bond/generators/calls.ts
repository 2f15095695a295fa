/** A valid call to each of the bond's functions, in whatever state the sequence has reached. */
import { functionSignatures } from '../../core/abi.ts';
import { type CallBuilder, type Scenario, type Script, withoutSetup } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, MAX_UINT } from '../../core/values.ts';
import { bondAsset } from '../../escrow/invariants/readings.ts';
import { provide, someAmount, someReceiver, unblock } from '../../escrow/generators/tokens.ts';
import { accounts, contracts, PEOPLE, users } from '../../names.ts';
import { optionalAbi, OWN_INTERFACES, STANDARD_INTERFACES } from '../abi.ts';
import { FORCER, FREEZER } from '../roles.ts';

const { issuer } = accounts;

export const TO_EACH = 'bond.batchTransferFrom(address,address[],uint256,uint256[])';

interface Lots {
  readonly id: bigint;
  readonly holders: readonly Address[];
  readonly amounts: readonly bigint[];
}

const someLength = ({ random }: Scenario): number => random.pick([0, 1, 2, 2, 3, 3, 5]);
const receivers = (scenario: Scenario, { length }: readonly unknown[]): Address[] =>
  scenario.random.times(length, () =>
    scenario.random.chance(0.9) ? scenario.random.pick(PEOPLE) : someReceiver(scenario),
  );

/** An account with the role. It is granted to one without any other if need be, so that a mix-up of roles shows. */
export function* holderOf(scenario: Scenario, role: bigint): Script<Address> {
  const { roles, owner } = scenario.world.bond;
  const holder = scenario.someone((actor) => roles.get(actor) === role);
  if (holder) return holder;
  const recruit = scenario.someone((actor) => roles.get(actor) === 0n) ?? accounts.admin;
  yield call(owner, 'bond.grantRoles', recruit, role);
  return recruit;
}

/** Holders, each with an amount that it has free. A holder may come up twice, and then may not have enough for both. */
function* someLots(scenario: Scenario, count: number, only?: Address): Script<Lots> {
  const { random } = scenario;
  const asset = bondAsset(random.pick(scenario.bondIds));
  const holders = random.times(count, () => only ?? random.pick(users));
  const amounts: bigint[] = [];
  yield* unblock(scenario, asset);
  for (const holder of holders) {
    const { balances, frozen } = scenario.world.bond;
    const free = balances.get(holder, asset.id) - frozen.get(holder, asset.id);
    const isAllOfIt = free > 0n && random.chance(0.3 / count);
    amounts.push(
      isAllOfIt ? scenario.upTo(free) : (yield* provide(scenario, asset, holder, someAmount(scenario))) || 1n,
    );
  }
  return { id: asset.id, holders, amounts };
}

/** Lots that are frozen. */
function* frozenLots(scenario: Scenario, count: number): Script<Lots> {
  const lots = yield* someLots(scenario, count);
  for (const [i, holder] of lots.holders.entries())
    yield call(yield* holderOf(scenario, FREEZER), 'bond.freezePartialTokens', holder, lots.id, lots.amounts[i] ?? 1n);
  return { ...lots, amounts: lots.amounts.map((amount) => scenario.upTo(amount)) };
}

/** Lots for a privileged move, which often reach into what is frozen. */
function* lotsToSeize(scenario: Scenario, count: number): Script<Lots> {
  if (scenario.random.chance(0.5)) return yield* someLots(scenario, count);
  const lots = yield* frozenLots(scenario, count);
  const { balances, frozen } = scenario.world.bond;
  const amounts = lots.holders.map((holder) => {
    const kept = frozen.get(holder, lots.id);
    return balances.get(holder, lots.id) - kept + (scenario.random.chance(0.2) ? 0n : scenario.upTo(kept));
  });
  return { ...lots, amounts };
}

type LotMaker = (scenario: Scenario, count: number) => Script<Lots>;

/** The builders of a function that takes a holder, an id and an amount, and of its batch form. */
function singleAndBatch(names: [string, string], lotsOf: LotMaker, role?: bigint): CallBuilder[] {
  return names.map(
    (name, isBatch) =>
      function* (scenario) {
        const { id, holders, amounts } = yield* lotsOf(scenario, isBatch ? someLength(scenario) : 1);
        const lists = role === FORCER ? [holders, receivers(scenario, holders)] : [holders];
        const args = [...lists, id, amounts];
        const from = role === undefined ? issuer : yield* holderOf(scenario, role);
        return call(from, `bond.${name}`, ...(isBatch ? args : args.flat()));
      },
  );
}

/** The holder, or someone whom it has just allowed to move the amount. */
function* spenderFor(scenario: Scenario, holder: Address, id: bigint, amounts: readonly bigint[]): Script<Address> {
  const { random } = scenario;
  if (random.chance(0.5)) return holder;
  const spender = random.pick(PEOPLE);
  const total = amounts.reduce((sum, amount) => sum + amount, 0n);
  yield random.chance(0.3)
    ? call(holder, 'bond.setOperator', spender, true)
    : call(holder, 'bond.approve', spender, id, random.pick([total, total + 1n, MAX_UINT - 1n, MAX_UINT]));
  return spender;
}

function ordinaryMove(
  make: (scenario: Scenario, spender: Address, holder: Address, lots: Lots) => Call,
  count?: number,
): CallBuilder {
  return function* (scenario) {
    const holder = scenario.random.pick(users);
    const lots = yield* someLots(scenario, count ?? someLength(scenario), holder);
    return make(scenario, yield* spenderFor(scenario, holder, lots.id, lots.amounts), holder, lots);
  };
}

export const ordinaryMoves: readonly CallBuilder[] = [
  ordinaryMove(
    (scenario, spender, holder, { id, amounts: [amount = 1n] }) =>
      call(spender, 'bond.transferFrom', holder, someReceiver(scenario), id, amount),
    1,
  ),
  ordinaryMove((scenario, spender, holder, { id, amounts }) =>
    call(spender, TO_EACH, holder, receivers(scenario, amounts), id, amounts),
  ),
  ordinaryMove(({ random, bondIds }, spender, holder, { id, amounts }) => {
    const ids = amounts.map(() => (random.chance(0.7) ? id : random.pick(bondIds)));
    return call(spender, 'bond.batchTransferFrom', holder, random.pick(PEOPLE), ids, amounts);
  }),
];

export const moves: readonly CallBuilder[] = [
  ...singleAndBatch(['forcedTransfer', 'batchForcedTransfer'], lotsToSeize, FORCER),
  ...singleAndBatch(['burn', 'burnBatch'], lotsToSeize),
  ...singleAndBatch(['freezePartialTokens', 'batchFreezePartialTokens'], someLots, FREEZER),
  ...singleAndBatch(['unfreezePartialTokens', 'batchUnfreezePartialTokens'], frozenLots, FREEZER),
  ...ordinaryMoves,
  withoutSetup((scenario) =>
    call(
      scenario.random.pick(users),
      'bond.approve',
      scenario.random.pick(PEOPLE),
      scenario.random.pick(scenario.bondIds),
      someAmount(scenario),
    ),
  ),
  withoutSetup(({ random }) => call(random.pick(users), 'bond.setOperator', random.pick(PEOPLE), random.chance(0.7))),
];

export const mint = withoutSetup((scenario) =>
  call(issuer, 'bond.mint', someReceiver(scenario), scenario.random.pick(scenario.bondIds), someAmount(scenario)),
);

export const settings: readonly CallBuilder[] = [
  withoutSetup(({ random, world }) =>
    call(
      world.bond.owner,
      'bond.protectAddress',
      random.pick([accounts.orderbook, contracts.erc20, contracts.registry]),
    ),
  ),
  ...['setBondRegistry', 'setEntityRegistry'].map((name) =>
    withoutSetup(({ random, world, everyone }) => call(world.bond.owner, `bond.${name}`, random.pick(everyone))),
  ),
];

/** One call to each getter of the past. */
export function pastViews({ random }: Scenario, holder: Address, id: bigint, block: bigint): Call[] {
  const from = random.pick(PEOPLE);
  return [
    ...['balanceOfAt', 'frozenBalanceOfAt', 'availableBalanceOfAt'].map((name) =>
      call(from, `bond.${name}`, holder, id, block),
    ),
    call(from, 'bond.totalSupplyAt', id, block),
  ];
}

/** One call to each view, apart from those of ownership. */
export function views(scenario: Scenario): Call[] {
  const { random, world, system } = scenario;
  const [from, holder, id] = [
    random.pick(PEOPLE),
    random.pick([...users, contracts.escrow]),
    random.pick(scenario.bondIds),
  ];
  // An interface's id follows from its functions, so a build that lacks one has other ids.
  const isWhole = functionSignatures(optionalAbi).every((signature) => system.has(`bond.${signature}`));
  const interfaces = [...STANDARD_INTERFACES, ...(isWhole ? OWN_INTERFACES : []), '0xbd85b039', '0xffffffff'] as const;
  const plain = [
    'paused',
    'bondRegistry',
    'entityRegistry',
    'version',
    'TOKEN_VERSION',
    'ALL_ROLES',
    'BURNER_ROLE',
    'TOKEN_FREEZER_ROLE',
    'FORCE_TRANSFER_ROLE',
  ];
  return [
    ...pastViews(scenario, holder, id, random.between(0n, world.blockNumber + 1n)),
    ...['balanceOf', 'frozenBalanceOf'].map((name) => call(from, `bond.${name}`, holder, id)),
    ...['totalSupply', 'isTokenPaused'].map((name) => call(from, `bond.${name}`, id)),
    call(from, 'bond.allowance', holder, from, id),
    call(from, 'bond.isOperator', holder, contracts.escrow),
    call(from, 'bond.isAddressProtected', holder),
    ...interfaces.map((interfaceId) => call(from, 'bond.supportsInterface', interfaceId)),
    ...plain.map((name) => call(from, `bond.${name}`)),
  ];
}
