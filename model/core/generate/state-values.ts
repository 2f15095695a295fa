/** The values that a contract's state holds. They make likely arguments and callers. */
import { Mapping } from '../mapping.ts';
import type { Member } from '../member.ts';
import type { Leaf } from '../shrinking.ts';
import { type Address, LAST_PRECOMPILE } from '../values.ts';
import { stateOf, type World } from '../world.ts';

/** Of a large mapping, only so many entries are looked at. */
const MAX_ENTRIES = 40;

export function leavesIn(value: unknown): Leaf[] {
  if (value instanceof Mapping) return leavesIn(value.latest(MAX_ENTRIES));
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesIn);
  return ['bigint', 'boolean', 'string'].includes(typeof value) ? [value as Leaf] : [];
}

export const isAddress = (leaf: Leaf): leaf is Address => typeof leaf === 'string' && /^0x[\da-f]{40}$/.test(leaf);

/** The accounts outside the system that the contracts' state names, such as a role holder that a constructor chose. */
export function strangersIn(world: World, members: Iterable<Member>): Address[] {
  const named = [...members].flatMap((member) => leavesIn(stateOf(world, member))).filter(isAddress);
  return [...new Set(named)].filter((address) => address > LAST_PRECOMPILE && !world.system.nameOf(address)).sort();
}

export function actorsIn(world: World, subjects: readonly Member[]): Address[] {
  const { people, members } = world.system;
  const contracts = [...members.values()].filter(({ traits }) => traits.canSend || traits.order);
  return [...people, ...strangersIn(world, subjects), ...contracts.map(({ address }) => address)];
}
