/** Which function a message reaches. Where a real build may have one that the model lacks, it refuses to guess. */
import type { AbiFunction } from './abi.ts';
import type { Member } from './member.ts';
import { NoRule, NotModelled, revertWithoutData } from './revert.ts';
import type { System } from './system.ts';
import { isReady, type World } from './world.ts';

/** The one selector that is agreed to exist nowhere. */
export const UNKNOWN_SELECTOR = '0xdeadbeef';

const isTooShort = (wanted: string): boolean => wanted.startsWith('0x') && wanted.length < UNKNOWN_SELECTOR.length;

/** The functions with that signature or selector among those that the bundled contracts are described with. */
function bundledWith(system: System, wanted: string): AbiFunction[] {
  return [...system.members.values()].flatMap(({ placement, functions, model }) => {
    const fn = placement.bundled === undefined ? undefined : functions.get(wanted);
    return fn && model.rules[0]?.has(fn.name) ? [fn] : [];
  });
}

/** @param isOrdered The call is a step, or is made on someone's orders. A rule that makes one needs its outcome. */
export function refusalToGuess(world: World, member: Member, isOrdered: boolean, reason: string): NotModelled {
  return isOrdered && member.hasGuarantees && isReady(world, member) ? new NoRule(reason) : new NotModelled(reason);
}

/** The function with that signature or selector. Reverts without data if the contract is known to lack it. */
export function findFunction(
  system: System,
  world: World,
  member: Member,
  wanted: string,
  isOrdered: boolean,
): AbiFunction {
  const fn = member.functions.get(wanted);
  if (fn?.status === 'modelled') {
    if (fn.name === 'initialize' || isReady(world, member)) return fn;
    throw new NotModelled(`what ${fn.label} does before ${member.name}.initialize is not specified`);
  }
  const isLacked = fn
    ? fn.status === 'absent' && fn.name === 'initialize'
    : wanted === UNKNOWN_SELECTOR ||
      isTooShort(wanted) ||
      (isOrdered && member.isBuilt) ||
      member.traits.lacks?.(bundledWith(system, wanted));
  if (isLacked && !member.hasFallback) revertWithoutData();
  if (fn?.status === 'absent') throw new NotModelled(`this build has no ${fn.label}`);
  if (fn)
    throw refusalToGuess(world, member, isOrdered, `the model has no rule for ${fn.label}; give it one in the config`);
  const reason = `the model does not cover ${wanted} on ${member.name}, which a real build may have`;
  throw refusalToGuess(world, member, isOrdered && member.hasFallback, reason);
}
