import { passing, runLockstep, stepsPerSecond } from '../lockstep.ts';
import { ALONE, asCount, asRatio, table, target } from '../markdown.ts';
import type { Settings } from '../section.ts';

const LEAST_SHARE = 0.9;

export async function workers({ seconds, seed, artifacts }: Settings): Promise<string[]> {
  const rateOn = async (count: number): Promise<number> =>
    stepsPerSecond(passing(await runLockstep({ seed, artifacts, time: seconds, workers: count })));
  const [one, two] = [await rateOn(1), await rateOn(2)];
  const [first, second] = await Promise.all([rateOn(1), rateOn(1)]);
  const share = two / (first + second);
  return [
    '## Two workers',
    table(ALONE, [
      ['Steps per second, one worker', asCount(one)],
      ['Steps per second, two workers', asCount(two)],
      ['Steps per second, two processes of one worker each', asCount(first + second)],
      [
        'Two workers ÷ two processes',
        asRatio(share),
        target(`at least ${LEAST_SHARE}×`, share, (it) => it >= LEAST_SHARE),
      ],
    ]),
    `Each run is ${seconds} s of \`--suite all\`, free to use every core. The peer runs a campaign on one thread.`,
  ];
}
