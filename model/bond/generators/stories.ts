/** Stories in which the bond's switches and powers meet its moves, and live escrows. */
import { neighboursOf } from '../../core/generate/boundaries.ts';
import { type Change, everyError } from '../../core/generate/every-error.ts';
import { offerMutations } from '../../core/generate/mutate.ts';
import { type CallBuilder, made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { isAddress, leavesIn } from '../../core/generate/state-values.ts';
import { type Call, call } from '../../core/steps.ts';
import { type Address, MAX_UINT } from '../../core/values.ts';
import { depositOf, payoutFrom, sweepOf } from '../../escrow/generators/calls.ts';
import { besideLiveEscrow } from '../../escrow/generators/surroundings.ts';
import { assetOf } from '../../escrow/generators/tokens.ts';
import { accounts, BOND_ID, contracts, users } from '../../names.ts';
import { FORCER, FREEZER } from '../roles.ts';
import { holderOf, pastViews, TO_EACH } from './calls.ts';

const { issuer, outsider } = accounts;
const { bond, escrow } = contracts;

/** A build that names neither its entity registry nor the error for a refusal says nothing of how it takes one. */
export function heedsRegistry({ system }: Scenario): boolean {
  return system.has('bond.entityRegistry') || system.member('bond').builtErrors.includes('Token__TransferNotAllowed');
}

function disabling(scenario: Scenario, parties: readonly Address[]): Change[] {
  return (heedsRegistry(scenario) ? parties : []).map((party) => [
    call(outsider, 'registry.setEnabled', party, false),
    call(outsider, 'registry.setEnabled', party, true),
  ]);
}

const protecting = ({ world }: Scenario, account: Address): Change => [
  call(world.bond.owner, 'bond.protectAddress', account),
];

function pausing({ world }: Scenario, id: bigint): Change[] {
  return [
    [call(world.bond.owner, 'bond.pause'), call(world.bond.owner, 'bond.unpause')],
    [call(issuer, 'bond.pauseTokenId', id), call(issuer, 'bond.unpauseTokenId', id)],
  ];
}

/** Each function succeeds once, and ends once in each of its errors. */
export function* eachFunction(scenario: Scenario): Script {
  const [freezer, forcer] = [yield* holderOf(scenario, FREEZER), yield* holderOf(scenario, FORCER)];
  const [one, other, spender] = scenario.random.shuffled(users) as [Address, Address, Address];
  const [{ owner }, id, pair] = [scenario.world.bond, BOND_ID, [one, other]];
  yield call(freezer, 'bond.batchFreezePartialTokens', pair, id, [40n, 30n]);
  // Only the greatest allowance is unlimited.
  for (const allowance of [MAX_UINT, MAX_UINT - 1n])
    yield* [call(one, 'bond.approve', spender, id, allowance), call(spender, 'bond.transferFrom', one, other, id, 1n)];
  yield call(one, 'bond.approve', spender, id, 100n);
  const calls = [
    call(outsider, 'bond.initialize', outsider, outsider, contracts.registry, outsider),
    call(one, 'bond.transfer', other, id, 3n),
    call(spender, 'bond.transferFrom', one, other, id, 4n),
    call(spender, 'bond.batchTransferFrom', one, other, [id, id], [5n, 6n]),
    call(spender, TO_EACH, one, [outsider, other], id, [7n, 8n]),
    call(one, 'bond.approve', other, id, 9n),
    call(one, 'bond.setOperator', other, true),
    ...(heedsRegistry(scenario) ? [call(issuer, 'bond.mint', one, id, 10n)] : []),
    call(issuer, 'bond.burn', one, id, 11n),
    call(issuer, 'bond.burnBatch', pair, id, [12n, 13n]),
    call(forcer, 'bond.forcedTransfer', one, other, id, 14n),
    call(forcer, 'bond.batchForcedTransfer', pair, [outsider, one], id, [15n, 16n]),
    call(freezer, 'bond.freezePartialTokens', one, id, 17n),
    call(freezer, 'bond.batchFreezePartialTokens', pair, id, [18n, 19n]),
    call(freezer, 'bond.unfreezePartialTokens', one, id, 20n),
    call(freezer, 'bond.batchUnfreezePartialTokens', pair, id, [21n, 22n]),
    ...['protectAddress', 'setBondRegistry', 'setEntityRegistry'].map((name) =>
      call(owner, `bond.${name}`, contracts.erc20),
    ),
    ...(pausing(scenario, id).flat() as Call[]),
  ];
  yield* [call(owner, 'bond.unpause'), call(issuer, 'bond.unpauseTokenId', id)];
  const custody = scenario.world.bond.protected.get(escrow) ? escrow : contracts.registry;
  yield* [
    call(one, 'bond.transferFrom', one, custody, id, 1n),
    call(one, 'bond.batchTransferFrom', one, custody, [id], [1n]),
    call(one, TO_EACH, one, [custody], id, [1n]),
    call(forcer, 'bond.forcedTransfer', one, custody, id, 1n),
    call(forcer, 'bond.batchForcedTransfer', [one], [custody], id, [1n]),
    call(forcer, 'bond.batchForcedTransfer', [custody], [one], id, [1n]),
    call(issuer, 'bond.burnBatch', [custody], id, [1n]),
    call(freezer, 'bond.freezePartialTokens', custody, id, 1n),
    call(freezer, 'bond.batchFreezePartialTokens', [custody], id, [1n]),
    call(freezer, 'bond.batchFreezePartialTokens', [one], id, [MAX_UINT]),
  ];
  yield* everyError(scenario, calls, [...pausing(scenario, id), ...disabling(scenario, [forcer, one, other])]);
}

/** A call that would succeed is made while the token or its id is paused, or while one of its parties is disabled. */
export function* obstructed(scenario: Scenario, builder: CallBuilder): Script {
  const { random } = scenario;
  const step = yield* builder(scenario);
  if (step === undefined) return;
  const leaves = leavesIn([step.from, step.args]);
  const id = scenario.bondIds.find((one) => leaves.includes(one)) ?? BOND_ID;
  const obstacles: Change[] = [
    ...pausing(scenario, id),
    ...disabling(scenario, [...new Set(leaves.filter(isAddress))].slice(0, 3)),
  ];
  const chosen = random.shuffled(obstacles).slice(0, random.pick([1, 1, 2]));
  for (const [change] of chosen) yield change;
  yield* offerMutations(scenario, step, 2);
  yield step;
  for (const obstacle of obstacles) if (chosen.includes(obstacle) && obstacle[1]) yield obstacle[1];
}

/** Added functions are tried in place of a move, while each thing in turn stands in the way of that. */
export function* addedBehindObstacles(scenario: Scenario): Script {
  const { random, world } = scenario;
  const [holder, receiver, spender] = random.shuffled(users) as [Address, Address, Address];
  const freezer = yield* holderOf(scenario, FREEZER);
  const free = world.bond.balances.get(holder, BOND_ID) - world.bond.frozen.get(holder, BOND_ID);
  const amount = scenario.upTo(free);
  yield call(holder, 'bond.approve', spender, BOND_ID, amount);
  const movesTo = (to: Address): Call[][] => [
    [call(holder, 'bond.transfer', to, BOND_ID, amount)],
    [call(spender, 'bond.transferFrom', holder, to, BOND_ID, amount)],
  ];
  const freezing = ['freeze', 'unfreeze'].map((verb) =>
    call(freezer, `bond.${verb}PartialTokens`, holder, BOND_ID, free),
  );
  const obstacles = [freezing, ...pausing(scenario, BOND_ID), ...disabling(scenario, [holder, receiver])] as Change[];
  for (const [change, undo] of random.shuffled(obstacles).slice(0, 3)) {
    yield change;
    yield* scenario.added.tryLike(movesTo(receiver));
    if (undo) yield undo;
  }
  yield* scenario.added.tryLike(movesTo(random.pick([escrow, receiver])));
}

/** The depositor, a beneficiary, the module or the escrow itself is disabled for a while, or protected for good. */
export function barredParties(scenario: Scenario): Script {
  const { random } = scenario;
  return besideLiveEscrow(scenario, assetOf(scenario, bond), (depositor, module) => {
    const parties = [depositor, escrow, random.pick(users), module];
    return [
      ...disabling(scenario, random.shuffled(parties).slice(0, 2)),
      ...(random.chance(0.35) ? [protecting(scenario, random.pick(parties.slice(0, 3)))] : []),
    ];
  });
}

/** Every way of moving bonds is aimed at a live escrow, by those who have the power and by someone who has none. */
export function* raid(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = assetOf(scenario, bond);
  const { id } = asset;
  yield yield* depositOf(scenario, asset, random.between(20n, 90n));
  const record = scenario.world.escrow.lastId;
  const [forcer, user] = [yield* holderOf(scenario, FORCER), random.pick(users)];
  const amount = random.pick([1n, 2n, scenario.upTo(scenario.world.bond.balances.get(escrow, id))]);
  const attacks = [
    call(forcer, 'bond.forcedTransfer', escrow, user, id, amount),
    call(forcer, 'bond.forcedTransfer', user, escrow, id, 1n),
    call(forcer, 'bond.batchForcedTransfer', [escrow, escrow], [user, outsider], id, [1n, amount]),
    call(issuer, 'bond.burn', escrow, id, amount),
    call(issuer, 'bond.burnBatch', [escrow], id, [amount]),
    call(user, 'bond.batchTransferFrom', escrow, user, [id], [amount]),
    call(user, TO_EACH, user, [escrow], id, [1n]),
    call(yield* holderOf(scenario, FREEZER), 'bond.batchFreezePartialTokens', [escrow], id, [1n]),
  ];
  for (const attack of random.shuffled(attacks).slice(0, 5)) {
    yield { candidate: { ...attack, from: outsider } };
    yield attack;
    if (random.chance(0.05)) yield protecting(scenario, escrow)[0];
  }
  yield* made(payoutFrom(scenario, record, random.chance(0.5) ? user : undefined));
  yield* made(sweepOf(scenario, asset));
}

/** A balance, its frozen part and the supply change over some blocks. Then each of those blocks is asked about. */
export function* history(scenario: Scenario): Script {
  const { random, world } = scenario;
  const [holder, other] = random.shuffled(users) as [Address, Address];
  const id = random.pick(scenario.bondIds);
  const [freezer, forcer] = [yield* holderOf(scenario, FREEZER), yield* holderOf(scenario, FORCER)];
  yield call(issuer, 'bond.mint', holder, id, 50n);
  const changes = [
    call(freezer, 'bond.freezePartialTokens', holder, id, 7n),
    call(issuer, 'bond.burn', holder, id, 3n),
    call(holder, 'bond.transfer', other, id, 2n),
    call(forcer, 'bond.forcedTransfer', other, holder, id, 1n),
  ];
  for (const change of random.shuffled(changes)) {
    if (random.chance(0.6)) yield { wait: 1n };
    yield change;
  }
  const { blockNumber } = scenario.world;
  yield* pastViews(scenario, holder, id, blockNumber);
  yield* pastViews(scenario, holder, id, random.between(world.blockNumber - 1n, blockNumber - 1n));
  for (const future of [blockNumber + 1n, blockNumber ^ (1n << 255n)])
    for (const candidate of pastViews(scenario, other, id, future)) yield { candidate };
}

/** One id is paused, and those next to it are not. */
export function* pausedAmongNeighbours(): Script {
  yield call(issuer, 'bond.pauseTokenId', BOND_ID);
  for (const id of neighboursOf(BOND_ID)) yield call(outsider, 'bond.isTokenPaused', id);
  yield call(issuer, 'bond.unpauseTokenId', BOND_ID);
}
