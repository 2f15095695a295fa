import type { System } from '../../model/core/system.ts';
import type { Artifact, Build, Replacements } from '../build/build.ts';
import type { EngineName } from '../chain/engine.ts';
import type { Acceptance } from './accept.ts';

/** What is tested, and how. Plain data, so that it can be sent to a worker. */
export interface TargetData {
  readonly build: Build;
  /** The contracts that an upgrade step switches to. Empty if there is no second build. */
  readonly upgrade: Replacements;
  /** The bundled contracts that are there only because the world needs one. */
  readonly standingBy?: readonly string[];
  readonly engine: EngineName;
  /** Every watched fact is read again after every step. */
  readonly reread?: boolean;
  /** An unexplained write fails the run. */
  readonly strictWrites: boolean;
}

export interface Target extends TargetData {
  /** The descriptions, fitted to the build. */
  readonly system: System;
  /** The same after an upgrade step. */
  readonly upgraded: System;
  readonly accept: readonly Acceptance[];
}

/** A fixture is just what its description says, and has no variants to tell apart. */
export function fit(described: System, build: Partial<Record<string, Artifact>>): System {
  const replaceable = [...described.members.values()].filter(({ placement }) => placement.role);
  return described.fittedTo(Object.fromEntries(replaceable.map(({ name }) => [name, build[name]])));
}

export function targetOf(described: System, data: TargetData, accept: readonly Acceptance[] = []): Target {
  const { build, upgrade } = data;
  const system = fit(described, build);
  const upgraded = Object.keys(upgrade).length > 0 ? fit(described, { ...build, ...upgrade }) : system;
  return { ...data, system, upgraded, accept };
}

export function dataOf({ system, upgraded, accept, ...data }: Target): TargetData {
  return data;
}
