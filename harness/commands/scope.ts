/** What a suite or a trace tests, and the builds that it needs. */
import { isCall, targetOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address } from '../../model/core/values.ts';
import type { Artifact } from '../build/build.ts';
import { isBehindBeacon, usualCreation } from '../deploy/ways.ts';
import { InputError } from '../errors.ts';
import { fit, type TargetData } from '../lockstep/target.ts';
import type { Trace } from '../trace/trace.ts';
import type { Project } from './project.ts';

export interface Scope {
  /** The suite or the file, for messages. */
  readonly by: string;
  /** The names of the contracts under test. */
  readonly subjects: readonly string[];
  readonly upgrades: boolean;
}

const ALL = 'all';

/** @param suite `all`, or contracts' names with commas between them. By default, the contracts that the build has. */
export function scopeOfSuite(
  { config, builds, options }: Project,
  suite: string | undefined,
): Scope & { suite: string } {
  const all = config.system.subjects.map(({ name }) => name);
  const wanted = suite === undefined ? builds.subjects() : suite === ALL ? all : String(suite).split(',');
  if (!wanted.every((name) => all.includes(name)))
    throw new InputError(`suite must be ${all.join(', ')} or ${ALL}, not ${suite}`);
  const subjects = all.filter((name) => wanted.includes(name));
  const name = subjects.length === all.length && all.length > 1 ? ALL : subjects.join();
  return { suite: name, by: `--suite ${name}`, subjects, upgrades: options.upgradeTo !== undefined };
}

/** A trace tests the contracts that it calls, itself or on orders. An operation's target is only a means. */
export function scopeOfTrace(system: System, file: string, { steps }: Trace): Scope {
  const targets = new Set(
    steps.filter(isCall).flatMap((step) => {
      const target = targetOf(system, step);
      return system.at(target)?.traits.order ? ([step.args[0]].flat() as Address[]) : [target];
    }),
  );
  const subjects = system.subjects.filter(({ address }) => targets.has(address)).map(({ name }) => name);
  return { by: file, subjects, upgrades: steps.some((step) => 'upgrade' in step) };
}

export function subjectsOf(system: System, scopes: readonly Scope[]): string[] {
  return system.subjects
    .map(({ name }) => name)
    .filter((name) => scopes.some(({ subjects }) => subjects.includes(name)));
}

/** Refuses to test a bundled contract in place of the user's, or to leave a contract out of an upgrade unnoticed. */
export function loadBuilds(
  project: Project,
  scopes: readonly Scope[],
): Pick<TargetData, 'build' | 'upgrade' | 'standingBy'> {
  const {
    builds,
    config,
    options: { upgradeTo },
  } = project;
  const needed = subjectsOf(config.system, scopes);
  // A contract that these tests do not need must not stand in their way, as one with its own deployment might.
  const build = builds.first(needed, (name) => usualCreation(project.system.member(name)) !== undefined);
  for (const { subjects, by } of scopes) builds.requireSubjects(build, subjects, by);
  const standingBy = Object.keys(build).filter((name) => build[name]?.bundled && !builds.isNeeded(name, needed));
  const second = builds.second(needed);
  if (upgradeTo === undefined) return { build, upgrade: {}, standingBy };

  // Only a contract behind a beacon can be upgraded, and only to one that is made to stand behind one.
  const systems = [fit(config.system, build), fit(config.system, { ...build, ...second })];
  const upgrade: Record<string, Artifact> = Object.fromEntries(
    Object.entries(second).filter(([name]) => systems.every((system) => isBehindBeacon(system.member(name)))),
  );
  for (const { subjects, by, upgrades } of scopes) {
    const stuck = subjects.find((subject) => upgrade[subject] === undefined);
    if (!upgrades || stuck === undefined) continue;
    const other = subjects.find((subject) => subject !== stuck);
    throw new InputError(
      `${by} tests the ${stuck}, but it cannot be upgraded: ${upgradeTo} has no ${stuck}, or one of the two builds ` +
        `does not stand behind a beacon.${other ? ` To test the upgrade of the ${other} alone, use --suite ${other}.` : ''}`,
    );
  }
  return { build, upgrade, standingBy };
}
