/** Calls that change the escrow's surroundings: token balances and approvals, the bond's switches, and the listings. */
import { type Asset, ERC721, trueTypes } from '../../model/assets.ts';
import { users } from '../../model/genesis.ts';
import { accounts, contracts } from '../../model/names.ts';
import { call } from '../../model/predict.ts';
import type { Call } from '../../model/steps.ts';
import { type Address, MAX_UINT } from '../../model/values.ts';
import { ACTORS, type Recipe, type Script, simply, type Stage } from './stage.ts';
import { assetOf, balanceOf, freeBalanceOf, provide, someAmount, someAsset, someReceiver, transfer } from './tokens.ts';

const { admin, issuer } = accounts;
const { bond, erc721, escrow } = contracts;

/** A holder sends tokens somewhere, and most often into the escrow. */
export const push: Recipe = (stage) => {
  const { dice } = stage;
  return pushOf(
    stage,
    dice.chance(0.3) ? assetOf(stage, bond) : someAsset(stage),
    dice.chance(0.7) ? escrow : someReceiver(stage),
  );
};

export function* pushOf(stage: Stage, asset: Asset, to: Address): Script<Call> {
  const owner = asset.token === erc721 ? stage.world.erc721.owners.get(asset.id) : undefined;
  const holder = owner ?? stage.actor ?? stage.dice.pick(users);
  const amount = yield* provide(stage, asset, holder, asset.type === ERC721 ? 1n : someAmount(stage));
  return transfer(asset, holder, to, amount);
}

export function pushBatchTo(receiver: Address): Recipe {
  return simply(({ dice }) => {
    const holder = dice.pick(users);
    return call(
      holder,
      'erc1155.safeBatchTransferFrom',
      holder,
      receiver,
      [1n, dice.pick([1n, 2n])],
      [dice.between(0n, 3n), 0n],
      '0x',
    );
  });
}

export const changeApproval = simply((stage) => {
  const { dice } = stage;
  const holder = dice.pick(users);
  const spender = dice.chance(0.8) ? escrow : dice.pick(ACTORS);
  const amount = dice.pick([0n, someAmount(stage), someAmount(stage), MAX_UINT]);
  return dice.pick([
    call(holder, 'erc20.approve', spender, amount),
    call(holder, 'bond.approve', spender, dice.pick(stage.bondIds), amount),
    call(
      holder,
      dice.pick(['bond.setOperator', 'erc721.setApprovalForAll', 'erc1155.setApprovalForAll'] as const),
      spender,
      dice.chance(0.4),
    ),
  ]);
});

export const restrictBond = simply((stage) => {
  const { dice, world } = stage;
  const asset = assetOf(stage, bond);
  const holder = dice.pick([...users, escrow]);
  const free = freeBalanceOf(world, asset, holder);
  return dice.pick<() => Call>([
    () => call(admin, world.bond.paused ? 'bond.unpause' : 'bond.pause'),
    () => call(issuer, world.bond.pausedIds.get(asset.id) ? 'bond.unpauseTokenId' : 'bond.pauseTokenId', asset.id),
    () => call(admin, 'bond.freezePartialTokens', holder, asset.id, stage.upTo(free)),
    () =>
      call(admin, 'bond.unfreezePartialTokens', holder, asset.id, stage.upTo(balanceOf(world, asset, holder) - free)),
    () => call(dice.pick(users), 'bond.transferFrom', holder, someReceiver(stage), asset.id, stage.upTo(free)),
    () => call(admin, 'bond.grantRoles', dice.pick(ACTORS), dice.between(0n, 8n)),
  ])();
});

/** Disables a token, lists it under another standard, or enforces its ids. */
export const relist = simply((stage) => {
  const { dice, world } = stage;
  const { token, id } = someAsset(stage);
  if (world.assets.listings.get(token)?.enforcesIds && dice.chance(0.6))
    return call(admin, 'assets.setAssetTokenId', token, id, dice.chance(0.6));
  const type = dice.chance(0.6) ? (trueTypes.get(token) ?? 0n) : dice.between(0n, 4n);
  return call(admin, 'assets.setAsset', token, type, dice.chance(0.65), dice.chance(0.3));
});
