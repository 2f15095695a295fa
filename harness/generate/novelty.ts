/** Tells how much of a predicted step the sequence has not seen before. */
import type { Message } from '../../model/messages.ts';
import { contractAt, contracts } from '../../model/names.ts';
import { type Address, key, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { flatten, isToSubject } from '../lockstep/calls.ts';
import { isAdmin, typeOf } from './escrow-recipes.ts';
import { ROLES } from './perturb.ts';

function kindOfCaller(world: World, { from, to }: Message): string {
  const standing =
    to === contracts.escrow
      ? [world.escrow.owner === from, isAdmin(world, from), typeOf(world, from) !== ZERO_BYTES32]
      : ROLES.map((role) => world.timelock.roles[key(role, from)] === true);
  return `${contractAt(from) ?? ''}${standing.map(Number).join('')}`;
}

function classOf(value: Value): string {
  if (typeof value === 'object') return `[${Math.min(value.length, 3)}`;
  if (typeof value === 'bigint') return value < 2n ? `${value}` : value < 2n ** 64n ? 'n' : 'w';
  if (value === ZERO_ADDRESS || value === ZERO_BYTES32) return '0';
  return typeof value === 'boolean' ? 'b' : (contractAt(value) ?? 'x');
}

/** The asset type involved, and the state of the object that the call is about. */
function situation(world: World, { fn, args, from }: Message): string {
  switch (fn?.name) {
    case 'withdraw':
    case 'claim': {
      const escrow = world.escrow.escrows[`${args[0] as bigint}`];
      if (escrow === undefined) return 'unknown';
      return `${escrow.asset.token}${Math.sign(Number((args[1] as bigint) - escrow.amount))}${escrow.amount === 0n}${escrow.creator === from}`;
    }
    case 'createEscrow':
      return `${world.assets.listings[args[2] as Address]?.type}${world.quirky[args[2] as Address]?.quirk}`;
    case 'sweep':
    case 'getSweepableAmount':
      return `${args[0] as bigint}${(world.escrow.reserved[key(...(args.slice(0, 3) as bigint[]))] ?? 0n) > 0n}`;
    case 'registerModule':
    case 'deactivateModule':
      return `${world.escrow.moduleTypes[args[1] as Address] === undefined}${world.escrow.active[args[1] as Address] === 0n}`;
    default:
      return `${world.timelock.minDelay === 0n}${world.timelock.roles[key(ROLES[2] ?? '', ZERO_ADDRESS)]}`;
  }
}

/** Function and outcome, crossed with the kind of caller, the situation, the shape of the arguments, and the call before. */
export function featuresOf(world: World, root: Message, previous: Message | undefined): string[] {
  const features: string[] = [];
  for (const message of flatten(root)) {
    if (message !== root && (!isToSubject(message) || features.length > 24)) continue;
    const event = `${message.fn?.label}>${message.error}`;
    const caller = kindOfCaller(world, message);
    const state = situation(world, message);
    features.push(event, `${event} by ${caller}`, `${event} in ${state}`, `${event} by ${caller} in ${state}`);
    features.push(`${event} with ${message.args.map(classOf).join()}`);
    if (message === root) features.push(`${event} after ${previous?.fn?.label}>${previous?.error}`);
  }
  return features;
}

export class Novelty {
  private readonly seen = new Map<string, number>();

  /** From 0 to 1, which is for features that are all new. */
  of(features: readonly string[]): number {
    return features.reduce((sum, feature) => sum + 1 / (1 + (this.seen.get(feature) ?? 0)), 0) / (features.length || 1);
  }

  record(features: readonly string[]): void {
    for (const feature of features) this.seen.set(feature, (this.seen.get(feature) ?? 0) + 1);
  }
}
