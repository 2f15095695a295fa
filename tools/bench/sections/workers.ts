import { passing, runLockstep, stepsPerSecond } from '../lockstep.ts';
import { ALONE, asCount, asRatio, table, target } from '../markdown.ts';
import type { Settings } from '../section.ts';

const LEAST_GAIN = 1.8;

export async function workers({ seconds, seed, artifacts }: Settings): Promise<string[]> {
  const rateOn = async (count: number): Promise<number> =>
    stepsPerSecond(passing(await runLockstep({ seed, artifacts, time: seconds, workers: count })));
  const [one, two] = [await rateOn(1), await rateOn(2)];
  return [
    '## Two workers against one',
    table(ALONE, [
      ['Steps per second, one worker', asCount(one)],
      ['Steps per second, two workers', asCount(two)],
      ['Two ÷ one', asRatio(two / one), target(`at least ${LEAST_GAIN}×`, two / one, (gain) => gain >= LEAST_GAIN)],
    ]),
    `Each run is ${seconds} s of \`--suite all\`, free to use every core. The peer runs a campaign on one thread.`,
  ];
}
