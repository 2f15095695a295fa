/** Starting worlds that are nearer to the usual one. */
import { isDeepStrictEqual } from 'node:util';
import type { Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';

/** With one contract deployed in the usual way, and then with one of its arguments the usual one. */
export function* simplerSetups(system: System, setup: Setup): Generator<Setup> {
  const { deployWith = {}, ...rest } = setup;
  const varied = Object.entries(deployWith);
  for (const [name] of varied) {
    const others = varied.filter(([other]) => other !== name);
    yield others.length > 0 ? { ...rest, deployWith: Object.fromEntries(others) } : rest;
  }
  for (const [name, args] of varied) {
    const usual = system.member(name).placement.args?.(setup) ?? [];
    for (const [i, arg] of usual.length === args.length ? usual.entries() : [])
      if (!isDeepStrictEqual(arg, args[i])) yield { ...rest, deployWith: { ...deployWith, [name]: args.with(i, arg) } };
  }
}
