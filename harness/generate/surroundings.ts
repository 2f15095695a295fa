/** Stories in which the world changes around a live escrow: its token's listing, its token, or who is in charge. */
import { type Asset, ERC20, ERC721 } from '../../model/assets.ts';
import { ADMIN } from '../../model/contracts/shared/ownership.ts';
import { users } from '../../model/genesis.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import type { Address } from '../../model/values.ts';
import { depositOf, made, payoutFrom, sweepOf } from './escrow-recipes.ts';
import { ACTORS, PEOPLE, type Script, type Stage } from './stage.ts';
import { assetOf, provide, someAsset } from './tokens.ts';

const { admin, issuer } = accounts;
const { assets, bond, erc721, escrow, puppet, registry } = contracts;

/** Each change, with the call that undoes it. */
function changesTo({ dice }: Stage, { type, token, id }: Asset): [change: Call, undo: Call][] {
  const listed = call(admin, 'assets.setAsset', token, type, true, false);
  const bondOnly: [Call, Call][] = [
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
      dice.pick([listed, call(admin, 'assets.setAssetTokenId', token, id, true)]),
    ],
    [call(admin, 'assets.setAsset', token, ((type + dice.between(0n, 2n)) % 4n) + 1n, true, false), listed],
    [call(puppet, 'escrow.setAssetManager', registry), call(puppet, 'escrow.setAssetManager', assets)],
    ...(token === bond ? bondOnly : []),
  ];
}

/** After each change, the same asset is deposited again and the escrow is drawn on. */
export function* changingSurroundings(stage: Stage): Script {
  const { dice } = stage;
  const asset = someAsset(stage);
  const deposit = yield* depositOf(stage, asset, dice.between(5n, 50n));
  yield deposit;
  const id = stage.world.escrow.lastId;
  const again = { ...deposit, args: deposit.args.with(0, 1n) };
  yield* provide(stage, asset, deposit.args[1] as Address, asset.type === ERC721 ? 0n : 9n);
  for (const [change, undo] of dice.shuffled(changesTo(stage, asset)).slice(0, 3)) {
    yield change;
    yield again;
    yield* made(
      dice.chance(0.2)
        ? sweepOf(stage, asset)
        : payoutFrom(stage, id, dice.chance(0.5) ? dice.pick(users) : undefined, 1n),
    );
    yield undo;
  }
  yield again;
}

/** A token is listed under another standard before it is deposited. As an ERC-20, an NFT is moved by the id that the amount names. */
export function* wronglyListedToken(stage: Stage): Script {
  const { dice } = stage;
  const asset = dice.chance(0.4) ? assetOf(stage, erc721) : someAsset(stage);
  const step = yield* depositOf(stage, asset);
  const [amount, depositor] = step.args as [bigint, Address];
  const type = asset.type === ERC721 && dice.chance(0.6) ? ERC20 : dice.between(1n, 4n);
  const token = dice.chance(0.8) ? asset.token : dice.pick(PEOPLE);
  yield call(admin, 'assets.setAsset', token, type, true, false);
  yield { ...step, args: [type === ERC721 ? 1n : amount, depositor, token, type === ERC20 ? 0n : asset.id] };
  yield* made(payoutFrom(stage, stage.world.escrow.lastId, dice.chance(0.5) ? dice.pick(users) : undefined));
  yield* made(sweepOf(stage, { ...asset, type: dice.pick([type, asset.type]) }));
}

/** Ownership and ADMIN go back and forth between two accounts, and each tries what it may or may not do. */
export function* changingHands(stage: Stage): Script {
  const { dice } = stage;
  const pair = [stage.world.escrow.owner, dice.pick(ACTORS)];
  for (let turns = 6 + dice.below(8); turns > 0; turns--) {
    const { owner, assetManager } = stage.world.escrow;
    const other = pair.find((account) => account !== owner) ?? owner;
    yield dice.weighted([
      [3, call(owner, 'escrow.transferOwnership', other)],
      [2, call(owner, 'escrow.revokeRoles', dice.pick(pair), ADMIN)],
      [1.5, call(owner, 'escrow.grantRoles', dice.pick(pair), ADMIN)],
      [1, call(dice.pick(pair), 'escrow.setAssetManager', assetManager)],
      [1, call(other, 'escrow.grantRoles', other, ADMIN)],
    ]);
  }
}
