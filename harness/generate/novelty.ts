/** Tells whether a predicted call reaches anything that the sequence has not reached before. */
import type { AssetKey } from '../../model/assets.ts';
import type { Message } from '../../model/messages.ts';
import { constants, contractAt, contracts, nameOf } from '../../model/names.ts';
import { type Address, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { flatten, isToSubject } from '../lockstep/calls.ts';
import { ROLES } from '../observe/questions.ts';
import { isAdmin, typeOf } from './escrow-recipes.ts';

function kindOfCaller(world: World, { from, to }: Message): string {
  const standing =
    to === contracts.escrow
      ? [world.escrow.owner === from, isAdmin(world, from), typeOf(world, from) !== ZERO_BYTES32]
      : ROLES.map((role) => world.timelock.roles.get(role, from));
  return `${contractAt(from) ?? ''}${standing.map(Number).join('')}`;
}

function classOf(value: Value): string {
  if (typeof value === 'object') return `[${Math.min(value.length, 3)}`;
  if (typeof value === 'bigint') return value < 2n ? `${value}` : value < 2n ** 64n ? 'n' : 'w';
  if (value === ZERO_ADDRESS || value === ZERO_BYTES32) return '0';
  if (typeof value === 'boolean') return 'b';
  // Apart from contracts, the two ends of a word or an address tell it from its look-alikes.
  return (
    contractAt(value) ??
    (nameOf(value) ? 'account' : value.length > 66 ? 'long' : `${value.slice(2, 3)}${value.slice(-1)}`)
  );
}

/** The asset type involved, and the state of the object that the call is about. */
function situation(world: World, { fn, args, from }: Message): string {
  switch (fn?.name) {
    case 'withdraw':
    case 'claim': {
      const escrow = world.escrow.escrows.get(args[0] as bigint);
      if (escrow === undefined) return 'unknown';
      return `${escrow.asset.token}${Math.sign(Number((args[1] as bigint) - escrow.amount))}${escrow.amount === 0n}${escrow.creator === from}`;
    }
    case 'createEscrow':
      return `${world.assets.listings.get(args[2] as Address)?.type}${world.quirky[args[2] as Address]?.quirk}`;
    case 'sweep':
    case 'getSweepableAmount':
      return `${args[0] as bigint}${world.escrow.reserved.get(...(args.slice(0, 3) as AssetKey)) > 0n}`;
    case 'registerModule':
    case 'deactivateModule':
      return `${world.escrow.moduleTypes.has(args[1] as Address)}${world.escrow.active.has(args[1] as Address) && world.escrow.active.get(args[1] as Address) === 0n}`;
    default:
      return `${world.timelock.minDelay === 0n}${world.timelock.roles.get(constants.EXECUTOR_ROLE, ZERO_ADDRESS)}`;
  }
}

/**
 * What a sequence has reached: each function and outcome, crossed with the kind of caller and the situation together,
 * with the shape of the arguments, and with the last call that changed something.
 */
export class Novelty {
  private readonly seen = new Set<string>();
  private lastChange = '';

  /** Takes note of a predicted call, and tells whether it or a call nested in it reaches anything new. */
  notice(world: World, root: Message): boolean {
    const known = this.seen.size;
    for (const message of root.inner.length === 0 ? [root] : flatten(root).filter(isToSubject).slice(-8)) {
      const event = `${message.fn?.label}>${message.error}`;
      const state = situation(world, message);
      this.seen
        .add(`${event} by ${kindOfCaller(world, message)} in ${state}`)
        .add(`${event} with ${message.args.map(classOf).join()}`);
      if (message === root && message.fn?.view === false && message.error === undefined) {
        this.seen.add(`${event} after ${this.lastChange}`);
        this.lastChange = event;
      }
    }
    return this.seen.size > known;
  }
}
