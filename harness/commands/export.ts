import fs from 'node:fs';
import type { BuildOptions } from '../build/options.ts';
import { InputError } from '../errors.ts';
import { formatFoundryTest } from '../export/foundry-test.ts';
import { readText, writeAtomically } from '../files.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import { Session } from '../lockstep/session.ts';
import type { Target } from '../lockstep/target.ts';
import { InapplicableStep, Tester } from '../lockstep/tester.ts';
import { readTrace } from '../trace/read.ts';
import type { Trace } from '../trace/trace.ts';
import { demandOfTrace } from './demands.ts';
import { Workbench } from './workbench.ts';

export interface ExportOptions extends BuildOptions {
  /** A file to write the test to. One that exists with other content is never replaced. */
  readonly out?: string | undefined;
}

/** The project's contracts stand for the second build, so that one is kept only where the trace depends on it. */
async function relevantPartOf(
  target: Target,
  file: string,
  trace: Trace,
  divergence: Divergence | undefined,
): Promise<Target> {
  const upgradeStep = trace.steps.findIndex((step) => 'upgrade' in step) + 1;
  if (Object.keys(target.upgrade).length === 0) {
    if (upgradeStep === 0) return target;
    throw new InputError(
      `${file}: step ${upgradeStep}: an upgrade step needs a second build: give one with --upgrade-to`,
    );
  }
  const first = { ...target, upgrade: {} };
  if (divergence?.step === 0 && (await new Tester(first, []).session(trace.setup)) instanceof Session) return target;
  if (upgradeStep === 0) return first;
  if (divergence === undefined || divergence.step >= upgradeStep) return target;
  throw new InputError(
    `${file}: the first build fails before the upgrade (${identityOf(divergence)}), so no fix to the second could ` +
      'make an exported test pass. Run `lockstep shrink` on the trace, and export the result.',
  );
}

/** The test compares the bytecode with the model, so it would pass a trace that fails for any other reason. */
function requireDifference(file: string, { step, questions, differences, broken }: Divergence): void {
  if (questions.length > 0 || differences.some(({ model, bytecode }) => model !== bytecode)) return;
  const cause = differences.length > 0 ? 'its "expect" disagrees with both' : `it breaks ${broken.join(', ')} on both`;
  throw new InputError(
    `${file}: step ${step}: the model and the bytecode agree, and ${cause}. An exported test would not show that.`,
  );
}

function writeUnlessDifferent(out: string, source: string): void {
  if (!fs.existsSync(out)) writeAtomically(out, source);
  else if (readText(out, Infinity) !== source) {
    throw new InputError(`${out}: exists with other content; delete it, or choose another name`);
  }
}

/**
 * Turns a trace into one self-contained Foundry test, which asserts what the model expects.
 * @returns its source.
 * @throws InputError for a malformed trace or build, or a failure that such a test could not show.
 */
export async function exportTrace(file: string, options: ExportOptions = {}): Promise<string> {
  const trace = readTrace(file);
  const demand = demandOfTrace(file, trace);
  const bench = new Workbench(options, [demand]);
  const divergence = await bench.replay(file, trace);
  if (divergence) requireDifference(file, divergence);
  const target = await relevantPartOf(bench.tester.target, file, trace, divergence);
  try {
    const source = formatFoundryTest({ file, trace, target, subjects: demand.subjects, divergence });
    if (options.out !== undefined) writeUnlessDifferent(options.out, source);
    return source;
  } catch (error) {
    // The replay stops at the first divergence, and has not seen the steps after it.
    throw error instanceof InapplicableStep ? new InputError(`${file}: step ${error.step}: ${error.message}`) : error;
  }
}
