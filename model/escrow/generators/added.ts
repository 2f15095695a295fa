/** The states in which the functions that a build adds to the escrow are tried. */
import { type Examples, forAdded, takingBack } from '../../core/generate/added.ts';
import type { Change } from '../../core/generate/every-error.ts';
import { type CallBuilder, made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call, type Call } from '../../core/steps.ts';
import { type Address, DAYS, MAX_UINT, min } from '../../core/values.ts';
import { type Asset, assetKey, ERC20, ERC721, isQuirky } from '../../fixtures/assets.ts';
import { Hook, Quirk } from '../../fixtures/misbehaviour.ts';
import { accounts, contracts, users } from '../../names.ts';
import { reenteringItself, underAddedSetting, whileArmed } from '../../shared/added-generators.ts';
import { ADMIN } from '../../shared/ownership.ts';
import * as escrow from './calls.ts';
import { behave } from './hostile.ts';
import { changesTo } from './surroundings.ts';
import { assetOf, mint, provide } from './tokens.ts';

const { bond, erc20, erc721, erc1155, puppet, quirky20, quirky1155, quirky6909 } = contracts;

const PLENTY = 10n ** 22n;

/** A deposit that has been made, and whose depositor could make it again. */
function* funded(
  scenario: Scenario,
  asset: Asset,
  module: Address,
  depositor?: Address,
  wanted?: bigint,
): Script<Call | undefined> {
  const { random } = scenario;
  const { lastId } = scenario.world.escrow;
  const amount = wanted ?? random.pick([random.between(2n, 5000n), 10n ** 6n, 10n ** 20n]);
  yield* escrow.listed(scenario, asset);
  const deposit = yield* scenario.prepare(() => escrow.depositOf(scenario, asset, amount, depositor), {
    actor: module,
  });
  if (deposit) yield deposit;
  if (deposit === undefined || scenario.world.escrow.lastId === lastId) return undefined;
  if (asset.type !== ERC721) yield* provide(scenario, asset, deposit.args[1] as Address, 4n * amount);
  return deposit;
}

/** A withdrawal, a claim, a sweep and a deposit, all about the newest escrow. */
function* waysAbout(scenario: Scenario, asset: Asset, deposit: Call, to: Address): Script<Call[]> {
  const { lastId } = scenario.world.escrow;
  const amount = scenario.upTo(deposit.args[0] as bigint);
  return [
    call(deposit.from, 'escrow.withdraw', lastId, amount),
    call(deposit.from, 'escrow.claim', lastId, amount, to),
    call(yield* escrow.helpingAdmin(scenario), 'escrow.sweep', ...assetKey(asset), amount, to),
    deposit,
  ];
}

const freshId = (scenario: Scenario, asset: Asset): Asset =>
  asset.type === ERC20 ? asset : { ...asset, id: 3000n + BigInt(scenario.history.length) };

/** A live escrow, one of another id and one of another module type, while their surroundings change. */
function* besideEscrows(scenario: Scenario): Script {
  const { random, added } = scenario;
  const picked = assetOf(
    scenario,
    random.pick([erc20, erc20, erc20, erc721, erc721, erc1155, erc1155, bond, quirky20]),
  );
  const asset = picked.type === ERC721 ? freshId(scenario, picked) : picked;
  const ways: Call[][] = [];
  const depositor = random.chance(0.75) ? random.pick(users) : undefined;
  for (const module of [accounts.module, accounts.module, accounts.marketplace]) {
    const isOther =
      ways.length > 0 && (asset.type === ERC721 || random.chance(module === accounts.module ? 0.85 : 0.3));
    const own = isOther ? freshId(scenario, asset) : asset;
    const deposit = yield* funded(scenario, own, module, depositor);
    if (deposit) ways.push(yield* waysAbout(scenario, own, deposit, random.pick(users)));
  }
  const [first = [], ...later] = ways;
  const examples: Examples[] = later.flatMap((calls) => first.map((step, i) => [step, calls[i] as Call]));
  if (examples.length === 0) return;
  if (asset.type !== ERC721 && random.chance(0.6))
    yield mint(asset, contracts.escrow, random.pick([1n, min(examples[0]?.[0]?.args[1] as bigint, 10n ** 20n)]));
  if (random.chance(0.3))
    yield call(scenario.world.escrow.owner, 'escrow.grantRoles', accounts.issuer, MAX_UINT - ADMIN);
  for (let i = 0; i < 4; i++) yield* added.tryLike(examples);

  const quirks = [Quirk.TAKES_FEE, Quirk.ANSWERS_FALSE].map((quirk): Change => [
    behave(asset, quirk, 1n, Hook.NEVER),
    behave(asset, Quirk.HONEST, 0n, Hook.NEVER),
  ]);
  const [delisting, ...others] = changesTo(scenario, asset);
  for (const [change, undo] of isQuirky(asset.token) ? quirks : [delisting as Change, random.pick(others)]) {
    yield change;
    yield* added.tryLike(examples);
    if (undo) yield undo;
  }
  if (random.chance(0.3)) yield { wait: random.pick([31n, 366n, 3660n]) * DAYS };
  else
    yield* made(
      escrow.payoutFrom(scenario, scenario.world.escrow.lastId, undefined, ways.at(-1)?.[3]?.args[0] as bigint),
    );
  yield* added.tryLike(examples);
}

/** The puppet gets control in mid-transfer. The call that gives it control, or those that it makes, are added ones. */
function* reenterAdded(scenario: Scenario): Script {
  const { random, added } = scenario;
  const asset = assetOf(scenario, random.pick([erc1155, erc1155, quirky20, quirky1155, quirky6909]));
  // What is paid twice must be there, and belong to another escrow.
  yield* funded(scenario, asset, puppet, undefined, PLENTY);
  const deposit = yield* funded(scenario, asset, puppet, puppet);
  if (deposit === undefined) return;
  yield mint(asset, contracts.escrow, deposit.args[0] as bigint);
  const ways = yield* waysAbout(scenario, asset, deposit, puppet);
  const examples = ways.map((step) => [step]);
  const script = [...random.times(4, () => added.like(examples) ?? []).flat(), ...random.shuffled(ways).slice(0, 2)];
  const hasHook = isQuirky(asset.token);
  if (hasHook) yield behave(asset, Quirk.HONEST, 0n, random.pick([Hook.BEFORE_MOVING, Hook.AFTER_MOVING]));
  for (let i = 0; i < 2; i++) yield* reenteringItself(scenario, 'escrow', examples);
  const steps = function* (): Script {
    for (let i = 0; i < 2; i++) yield* added.tryLike(examples);
    for (const step of ways) yield* [takingBack(scenario), step];
  };
  yield* whileArmed(scenario, script, steps());
  if (hasHook) yield behave(asset, Quirk.HONEST, 0n, Hook.NEVER);
}

/** Enough of an ERC-20 for any fee to show, drawn on by the module that made the escrow. */
const drawOn = (module: Address): CallBuilder =>
  function* (scenario) {
    const asset = assetOf(scenario, erc20);
    const deposit = yield* funded(scenario, asset, module);
    return deposit && scenario.random.pick((yield* waysAbout(scenario, asset, deposit, accounts.user2)).slice(0, 2));
  };

export const addedFlows = forAdded('escrow', [
  [4, besideEscrows],
  [2.5, reenterAdded],
  [
    1.5,
    underAddedSetting('escrow', [
      drawOn(puppet),
      drawOn(accounts.marketplace),
      escrow.deposit,
      escrow.claim,
      escrow.sweep,
    ]),
  ],
]);
