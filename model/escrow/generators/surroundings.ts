/** Stories in which the world changes around a live escrow: its token's listing, its token, or who is in charge. */
import { FIRST_ADDRESS } from '../../core/generate/boundaries.ts';
import type { Change } from '../../core/generate/every-error.ts';
import { made, type Scenario, type Script } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import type { Address } from '../../core/values.ts';
import { type Asset, ERC20, ERC721 } from '../../fixtures/assets.ts';
import { accounts, contracts, PEOPLE, users } from '../../names.ts';
import { ADMIN } from '../../shared/ownership.ts';
import { depositOf, helpingAdmin, payoutFrom, sweepOf } from './calls.ts';
import { assetOf, provide, someAsset } from './tokens.ts';

const { admin, issuer } = accounts;
const { assets, bond, erc721, escrow, puppet, registry } = contracts;

/** The first is its delisting. */
export function changesTo({ random }: Scenario, { type, token, id }: Asset): Change[] {
  const listed = call(admin, 'assets.setAsset', token, type, true, false);
  const bondOnly: Change[] = [
    [call(admin, 'bond.pause'), call(admin, 'bond.unpause')],
    [call(issuer, 'bond.pauseTokenId', id), call(issuer, 'bond.unpauseTokenId', id)],
    [
      call(admin, 'bond.freezePartialTokens', escrow, id, 1n),
      call(admin, 'bond.unfreezePartialTokens', escrow, id, 1n),
    ],
  ];
  return [
    [call(admin, 'assets.setAsset', token, type, false, false), listed],
    [
      call(admin, 'assets.setAsset', token, type, true, true),
      random.pick([listed, call(admin, 'assets.setAssetTokenId', token, id, true)]),
    ],
    [call(admin, 'assets.setAsset', token, ((type + random.between(0n, 2n)) % 4n) + 1n, true, false), listed],
    [call(puppet, 'escrow.setAssetManager', registry), call(puppet, 'escrow.setAssetManager', assets)],
    ...(token === bond ? bondOnly : []),
  ];
}

/** After each change, the same asset is deposited again and the escrow is drawn on. */
export function* besideLiveEscrow(
  scenario: Scenario,
  asset: Asset,
  changes: (depositor: Address, module: Address) => readonly Change[],
): Script {
  const { random } = scenario;
  const deposit = yield* depositOf(scenario, asset, random.between(5n, 50n));
  yield deposit;
  const id = scenario.world.escrow.lastId;
  const again = { ...deposit, args: deposit.args.with(0, 1n) };
  yield* provide(scenario, asset, deposit.args[1] as Address, asset.type === ERC721 ? 0n : 9n);
  for (const [change, undo] of changes(deposit.args[1] as Address, deposit.from)) {
    yield change;
    yield again;
    yield* made(
      random.chance(0.2)
        ? sweepOf(scenario, asset)
        : payoutFrom(scenario, id, random.chance(0.5) ? random.pick(users) : undefined, 1n),
    );
    if (undo) yield undo;
  }
  yield again;
}

export function changingSurroundings(scenario: Scenario): Script {
  const asset = someAsset(scenario);
  return besideLiveEscrow(scenario, asset, () => scenario.random.shuffled(changesTo(scenario, asset)).slice(0, 3));
}

/** The first address after zero is an asset manager that has been set, and that answers nothing. */
export function* managerWithoutCode(scenario: Scenario): Script {
  const deposit = yield* depositOf(scenario, assetOf(scenario, contracts.erc20), 1n);
  const from = yield* helpingAdmin(scenario);
  yield* [call(from, 'escrow.setAssetManager', FIRST_ADDRESS), deposit, call(from, 'escrow.setAssetManager', assets)];
}

/** A token is listed under another standard before it is deposited. As an ERC-20, an NFT is moved by the id that the amount names. */
export function* wronglyListedToken(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = random.chance(0.4) ? assetOf(scenario, erc721) : someAsset(scenario);
  const step = yield* depositOf(scenario, asset);
  const [amount, depositor] = step.args as [bigint, Address];
  const type = asset.type === ERC721 && random.chance(0.6) ? ERC20 : random.between(1n, 4n);
  const token = random.chance(0.8) ? asset.token : random.pick(PEOPLE);
  yield call(admin, 'assets.setAsset', token, type, true, false);
  yield { ...step, args: [type === ERC721 ? 1n : amount, depositor, token, type === ERC20 ? 0n : asset.id] };
  yield* made(payoutFrom(scenario, scenario.world.escrow.lastId, random.chance(0.5) ? random.pick(users) : undefined));
  yield* made(sweepOf(scenario, { ...asset, type: random.pick([type, asset.type]) }));
}

/** Ownership and ADMIN go back and forth between two accounts, and each tries what it may or may not do. */
export function* changingHands(scenario: Scenario): Script {
  const { random } = scenario;
  const pair = [scenario.world.escrow.owner, random.pick(scenario.actors)];
  for (let turns = 6 + random.below(8); turns > 0; turns--) {
    const { owner, assetManager } = scenario.world.escrow;
    const other = pair.find((account) => account !== owner) ?? owner;
    yield random.weighted([
      [3, call(owner, 'escrow.transferOwnership', other)],
      [2, call(owner, 'escrow.revokeRoles', random.pick(pair), ADMIN)],
      [1.5, call(owner, 'escrow.grantRoles', random.pick(pair), ADMIN)],
      [1, call(random.pick(pair), 'escrow.setAssetManager', assetManager)],
      [1, call(other, 'escrow.grantRoles', other, ADMIN)],
    ]);
  }
}
