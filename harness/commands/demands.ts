/** What a suite or a trace needs of the builds, and the builds that meet it. */
import { contractAt, contracts } from '../../model/names.ts';
import { isCall, targetOf } from '../../model/steps.ts';
import type { Address } from '../../model/values.ts';
import type { Build, Subject } from '../build/build.ts';
import { loadBuild, loadUpgrade, requireSubjects, subjectsIn } from '../build/load.ts';
import type { BuildOptions } from '../build/options.ts';
import type { UpgradeBuild } from '../chain/deploy.ts';
import { InputError } from '../errors.ts';
import type { Suite } from '../generate/stage.ts';
import type { Trace } from '../trace/trace.ts';

export interface Demand {
  /** The suite or the file, for messages. */
  readonly by: string;
  readonly subjects: readonly Subject[];
  readonly upgrades: boolean;
}

export const SUITES: Record<Suite, readonly Subject[]> = {
  escrow: ['escrow'],
  timelock: ['timelock'],
  all: ['escrow', 'timelock'],
};

/** The suite to run when none is asked for: the one that tests what the build has. */
export function defaultSuite(options: BuildOptions): Suite {
  const subjects = subjectsIn(options);
  return subjects.length === 1 ? (subjects[0] as Subject) : 'all';
}

export function demandOfSuite(suite: Suite, { upgradeTo }: BuildOptions): Demand {
  return { by: `--suite ${suite}`, subjects: SUITES[suite], upgrades: upgradeTo !== undefined };
}

/** A trace tests the contracts that it calls, itself or through the puppet. An operation's target is only a means. */
export function demandOfTrace(file: string, { steps }: Trace): Demand {
  const targets = steps
    .filter(isCall)
    .flatMap((step) => (targetOf(step) === contracts.puppet ? [step.args[0]].flat() : [targetOf(step)]));
  const subjects = SUITES.all.filter((subject) => targets.some((target) => contractAt(target as Address) === subject));
  return { by: file, subjects, upgrades: steps.some((step) => 'upgrade' in step) };
}

export function subjectsOf(demands: readonly Demand[]): Subject[] {
  return SUITES.all.filter((subject) => demands.some(({ subjects }) => subjects.includes(subject)));
}

/** Refuses to test a bundled contract in place of the user's, or to leave a contract out of an upgrade unnoticed. */
export function loadBuilds(options: BuildOptions, demands: readonly Demand[]): { build: Build; upgrade: UpgradeBuild } {
  const { upgradeTo } = options;
  const build = loadBuild(options, subjectsOf(demands));
  for (const { subjects, by } of demands) requireSubjects(build, options, subjects, by);
  const second = loadUpgrade(options, subjectsOf(demands));
  if (upgradeTo === undefined) return { build, upgrade: {} };

  // Only a contract behind a beacon can be upgraded, and only to one that is made to stand behind one.
  const upgrade: UpgradeBuild = Object.fromEntries(
    Object.entries(second).filter(([contract, next]) => !next.constructed && !build[contract as Subject].constructed),
  );
  for (const { subjects, by, upgrades } of demands) {
    const stuck = subjects.find((subject) => upgrade[subject] === undefined);
    if (!upgrades || stuck === undefined) continue;
    const other = stuck === 'escrow' ? 'timelock' : 'escrow';
    throw new InputError(
      `${by} tests the ${stuck}, but it cannot be upgraded: ${upgradeTo} has no ${stuck}, or one of the ` +
        `two builds sets it up in a constructor. To test the upgrade of the ${other} alone, use --suite ${other}.`,
    );
  }
  return { build, upgrade };
}
