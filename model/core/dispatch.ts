/** Which function a message reaches. Where a real build may have one that the model lacks, it refuses to guess. */
import type { AbiFunction } from './abi.ts';
import type { Member } from './member.ts';
import { NotModelled, revertWithoutData } from './revert.ts';
import type { System } from './system.ts';
import { isReady, type World } from './world.ts';

/** The one selector that is agreed to exist nowhere. */
export const UNKNOWN_SELECTOR = '0xdeadbeef';

/** The functions with that signature or selector among those that the bundled contracts are described with. */
function bundledWith(system: System, wanted: string): AbiFunction[] {
  return [...system.members.values()].flatMap(({ placement, functions, model }) => {
    const fn = placement.bundled === undefined ? undefined : functions.get(wanted);
    return fn && model.rules[0]?.has(fn.name) ? [fn] : [];
  });
}

/** The function with that signature or selector. Reverts without data if the contract is known to lack it. */
export function findFunction(system: System, world: World, member: Member, wanted: string): AbiFunction {
  const fn = member.functions.get(wanted);
  if (fn?.status === 'modelled') {
    if (fn.name === 'initialize' || isReady(world, member)) return fn;
    throw new NotModelled(`what ${fn.label} does before ${member.name}.initialize is not specified`);
  }
  const isLacked = fn
    ? fn.status === 'absent' && fn.name === 'initialize'
    : wanted === UNKNOWN_SELECTOR || member.traits.lacks?.(bundledWith(system, wanted));
  if (isLacked && !member.hasFallback) revertWithoutData();
  if (fn?.status === 'absent') throw new NotModelled(`this build has no ${fn.label}`);
  if (fn) throw new NotModelled(`the model has no rule for ${fn.label}; give it one in the config`);
  throw new NotModelled(`the model does not cover ${wanted} on ${member.name}, which a real build may have`);
}
