import { buildCommit } from '../baseline.ts';
import { passing, runLockstep, stepsPerSecond } from '../lockstep.ts';
import { asCount, beside, type Row, table, target } from '../markdown.ts';
import type { Settings } from '../section.ts';
import { median, ratio } from '../statistics.ts';

const LEAST_GAIN = 1.2;
const ROUNDS = 5;

export async function baseline({ seconds, seed, baseline: commit }: Settings): Promise<string[]> {
  const earlier = buildCommit(commit);
  const rows: Row[] = [];
  for (const oneCore of [true, false]) {
    for (const suite of ['escrow', 'timelock']) {
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        const search = { suite, seed: seed + round, time: seconds, workers: 1, oneCore };
        ours.push(stepsPerSecond(passing(await runLockstep(search))));
        theirs.push(stepsPerSecond(passing(await runLockstep({ ...search, root: earlier }))));
      }
      const gain = ratio(median(ours), median(theirs));
      rows.push([
        `Steps per second, ${suite} suite, ${oneCore ? 'one core' : 'every core'}`,
        ...beside(asCount, median(ours), median(theirs)),
        oneCore ? target(`at least ${LEAST_GAIN}×`, gain, (times) => times >= LEAST_GAIN) : '',
      ]);
    }
  }
  return [
    `## Beside commit ${commit}`,
    table(['Measure', 'Now', 'Then', 'Now ÷ then', 'Target'], rows),
    `Each figure is the median of ${ROUNDS} runs of ${seconds} s on one worker, with other seeds, taken in turns. ` +
      'Each version runs its own bundled contracts.',
  ];
}
