/** Tells whether a predicted call reaches anything that no candidate of the sequence has reached before. */
import { flatten, type Message } from '../../model/core/messages.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { isToSubject } from '../lockstep/calls.ts';
import { settingOf } from './mix.ts';

function classOf(system: System, value: Value): string {
  if (typeof value === 'object') return `[${Math.min(value.length, 3)}`;
  if (typeof value === 'bigint') return value < 0n ? '-' : value < 2n ? `${value}` : value < 2n ** 64n ? 'n' : 'w';
  if (value === ZERO_ADDRESS || value === ZERO_BYTES32) return '0';
  if (typeof value === 'boolean') return 'b';
  const named = system.nameOf(value as Address) && (system.at(value as Address)?.name ?? 'account');
  // Apart from contracts, the two ends of a word or an address tell it from its look-alikes.
  return named ?? (value.length > 66 ? 'long' : `${value.slice(2, 3)}${value.slice(-1)}`);
}

/** Who calls, and in what situation. Where a description does not say what sets them apart, every caller is another kind. */
function circumstances(world: World, message: Message): string {
  const { from, to } = message;
  const member = world.system.at(to);
  if (!member?.isSubject) return '';
  const kind = member.model.derived.length > 0 ? from : settingOf(member, 'kindOfCaller')?.(world, from);
  return `${world.system.at(from)?.name ?? ''}${kind} in ${settingOf(member, 'situation')?.(world, message)}`;
}

/**
 * What a sequence's candidates have reached: each function and outcome, crossed with the kind of caller and the situation
 * together, and with the shape of the arguments.
 */
export class Novelty {
  private readonly seen = new Set<string>();

  /** Takes note of a predicted call, and tells whether it or a call nested in it reaches anything new. */
  notice(world: World, root: Message): boolean {
    const { system } = world;
    const known = this.seen.size;
    for (const message of root.inner.length === 0
      ? [root]
      : flatten(root)
          .filter((call) => isToSubject(system, call))
          .slice(-8)) {
      const event = `${message.fn?.label}>${message.error}`;
      this.seen
        .add(`${event} by ${circumstances(world, message)}`)
        .add(`${event} with ${message.args.map((arg) => classOf(system, arg)).join()}`);
    }
    return this.seen.size > known;
  }
}
