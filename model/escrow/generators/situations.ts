/** What makes one call to the escrow different enough from another to be worth running. */
import type { Message } from '../../core/messages.ts';
import { type Address, ZERO_BYTES32 } from '../../core/values.ts';
import type { World } from '../../core/world.ts';
import { type AssetKey, quirkyState } from '../../fixtures/assets.ts';
import { isAdmin, typeOf } from './calls.ts';

export function kindOfCaller(world: World, caller: Address): string {
  return [world.escrow.owner === caller, isAdmin(world, caller), typeOf(world, caller) !== ZERO_BYTES32]
    .map(Number)
    .join('');
}

/** The asset type involved, and the state of the object that the call is about. */
export function situation(world: World, { fn, args, from }: Message): string {
  switch (fn?.name) {
    case 'withdraw':
    case 'claim': {
      const escrow = world.escrow.escrows.get(args[0] as bigint);
      if (escrow === undefined) return 'unknown';
      return `${escrow.asset.token}${Math.sign(Number((args[1] as bigint) - escrow.amount))}${escrow.amount === 0n}${escrow.creator === from}`;
    }
    case 'createEscrow':
      return `${world.assets.listings.get(args[2] as Address)?.type}${quirkyState(world, args[2] as Address)?.quirk}`;
    case 'sweep':
    case 'getSweepableAmount':
      return `${args[0] as bigint}${world.escrow.reserved.get(...(args.slice(0, 3) as AssetKey)) > 0n}`;
    case 'registerModule':
    case 'deactivateModule':
      return `${world.escrow.moduleTypes.has(args[1] as Address)}${world.escrow.active.has(args[1] as Address) && world.escrow.active.get(args[1] as Address) === 0n}`;
    default:
      return '';
  }
}
