/** The user's project as a command sees it: the config, with the flags on top, and the builds that they choose. */
import path from 'node:path';
import type { Invariant } from '../../model/core/invariant.ts';
import type { System } from '../../model/core/system.ts';
import { Builds } from '../build/load.ts';
import type { BuildOptions } from '../build/options.ts';
import type { EngineName } from '../chain/engine.ts';
import { checkSubjects, readAcceptance } from '../config/check-names.ts';
import type { Config } from '../config/config.ts';
import { type Bundle, findConfig, loadConfig } from '../config/load.ts';
import { blamingConfig } from '../config/mistakes.ts';
import { resolveConfig, type Resolved } from '../config/resolve.ts';
import { fit, type Target, type TargetData, targetOf } from '../lockstep/target.ts';
import { within } from '../trace/fields.ts';

export interface ProjectOptions extends BuildOptions {
  /** A config's path, a config itself, or false for none. By default, the one in the working folder, or above it in its project. */
  readonly config?: string | Config | false | undefined;
  /** `fast` by default. `plain` is an unmodified VM. */
  readonly engine?: EngineName | undefined;
}

/** Joins the data of a target, which a worker can be sent, with what only a config's code can give. */
export function targetWith(
  { place, system, accept }: Resolved,
  data: TargetData,
  ownInvariants: readonly Invariant[] = [],
): Target {
  // A bundled contract that only stands by is not the one that the config describes.
  const standsBy = [...system.members.values()].filter(
    ({ name, model }) => model.extensions.length > 0 && data.standingBy?.includes(name),
  );
  const target = targetOf(standsBy.length > 0 ? system.withoutExtensionsOf(standsBy) : system, data);
  const systems = [target.system, target.upgraded] as const;
  const invariants = [...target.system.invariants, ...ownInvariants];
  return within(place, () => {
    checkSubjects(target.system.invariants, systems);
    return { ...target, accept: accept.map((entry, i) => readAcceptance(entry, `accept[${i}]`, systems, invariants)) };
  });
}

export async function configIn(file: string | undefined, bundle: Bundle): Promise<Resolved> {
  return resolveConfig(file === undefined ? {} : await loadConfig(file, bundle), file, bundle.system);
}

export class Project<Options extends ProjectOptions = ProjectOptions> {
  /** The flags, and the config's values where there are none. */
  readonly options: Options;
  readonly builds: Builds;
  private fitted: System | undefined;

  static async open<Options extends ProjectOptions>(bundle: Bundle, flags: Options): Promise<Project<Options>> {
    const { config = flags.bundled ? false : findConfig() } = flags;
    const file = typeof config === 'string' ? config : undefined;
    const resolved =
      typeof config === 'object' ? resolveConfig(config, undefined, bundle.system) : await configIn(file, bundle);
    return new Project(flags, resolved, file, bundle.system);
  }

  private constructor(
    readonly flags: Options,
    readonly config: Resolved,
    readonly configFile: string | undefined,
    readonly bundled: System,
  ) {
    const given = Object.entries(flags).filter(([, value]) => value !== undefined);
    const defaults = {
      ...config.defaults,
      ...(flags.bundled && { artifacts: undefined }),
      // A number of sequences stands in place of a time.
      ...(given.some(([flag]) => flag === 'sequences') && { time: undefined }),
    };
    this.options = { ...defaults, ...Object.fromEntries(given) } as Options;
    this.builds = new Builds(config.system, this.options, config.named, configFile && path.dirname(configFile));
  }

  /** What traces are read with: the descriptions, and whatever else the build's ABIs have. */
  get system(): System {
    return (this.fitted ??= fit(this.config.system, this.builds.usable()));
  }
}

/** Runs a command. A mistake in the config's code then reads as one, wherever it comes to light. */
export async function inProject<Options extends ProjectOptions, Result>(
  bundle: Bundle,
  flags: Options,
  command: (project: Project<Options>) => Promise<Result>,
): Promise<Result> {
  const project = await Project.open(bundle, flags);
  return blamingConfig(project.configFile, () => command(project));
}
