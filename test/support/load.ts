/** Builds for the bundled system, loaded as a command without a config loads them. */
import type { Build, Replacements } from '../../harness/build/build.ts';
import { Builds } from '../../harness/build/load.ts';
import type { BuildOptions } from '../../harness/build/options.ts';
import { type Target, type TargetData, targetOf } from '../../harness/lockstep/target.ts';
import { deuss } from '../../model/deuss/index.ts';

/** @param needed The contracts under test. By default, whatever the folder holds must be usable. */
export function loadBuild(options: BuildOptions = {}, needed?: readonly string[]): Build {
  return new Builds(deuss, options).first(needed);
}

export function loadUpgrade(options: BuildOptions): Replacements {
  return new Builds(deuss, options).second();
}

export function loadTarget(options: BuildOptions = {}, data: Partial<TargetData> = {}): Target {
  const [build, upgrade] = [loadBuild(options), loadUpgrade(options)];
  return targetOf(deuss, { build, upgrade, engine: 'fast', strictWrites: false, ...data });
}
