import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as ReplayCommand from '../../../harness/commands/replay.ts';
import { packageRoot } from '../../../harness/package-root.ts';
import { passing } from '../lockstep.ts';
import { ALONE, asCount, asMilliseconds, asRatio, table, target } from '../markdown.ts';
import { medianOf, ratio } from '../statistics.ts';
import { saveSteps, steadySteps } from '../steady-trace.ts';

const SHORT = 1000;
const LONG = 10_000;
const REPEATS = 3;
const MOST_GROWTH = 1.5;

export async function length(): Promise<string[]> {
  // Both traces run in this process, since a new one would charge the JIT's warm-up mostly to the short trace.
  const built = pathToFileURL(path.join(packageRoot, 'dist', 'harness', 'commands', 'replay.js'));
  const { replay } = (await import(built.href)) as typeof ReplayCommand;
  async function millisecondsPerStep(file: string): Promise<number> {
    const { report } = passing({ report: await replay(file) });
    return (1000 * report.seconds) / report.steps;
  }

  const steps = steadySteps(LONG);
  const [shortFile, longFile] = [saveSteps(steps.slice(0, SHORT)), saveSteps(steps)];
  for (let warmUp = 0; warmUp < REPEATS; warmUp++) await millisecondsPerStep(shortFile);
  const long = await millisecondsPerStep(longFile);
  const short = await medianOf(REPEATS, () => millisecondsPerStep(shortFile));
  const growth = ratio(long, short);
  return [
    '## Long traces',
    table(ALONE, [
      [`Cost per step, ${asCount(SHORT)} steps`, asMilliseconds(short)],
      [`Cost per step, ${asCount(LONG)} steps`, asMilliseconds(long)],
      ['Long ÷ short', asRatio(growth), target(`at most ${MOST_GROWTH}×`, growth, (times) => times <= MOST_GROWTH)],
    ]),
    'The short trace is the start of the long one, in which every ten steps add three escrows and two operations. ' +
      'Both are replayed in one warm process, the short one last. Reading the file and deployment are not timed.',
  ];
}
