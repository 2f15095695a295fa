import { passing, runLockstep, stepsPerSecond } from '../lockstep.ts';
import { ALONE, asCount, asRatio, table, target } from '../markdown.ts';
import type { Settings } from '../section.ts';
import { median, ratio } from '../statistics.ts';

const LEAST_SHARE = 0.9;
const ROUNDS = 3;

export async function workers({ seconds, seed, artifacts }: Settings): Promise<string[]> {
  const [ones, twos, pairs]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const rateOn = async (count: number): Promise<number> =>
      stepsPerSecond(passing(await runLockstep({ seed: seed + round, artifacts, time: seconds, workers: count })));
    ones.push(await rateOn(1));
    twos.push(await rateOn(2));
    const [first, second] = await Promise.all([rateOn(1), rateOn(1)]);
    pairs.push(first + second);
  }
  const [one, two, pair] = [median(ones), median(twos), median(pairs)];
  const share = ratio(two, pair);
  return [
    '## Two workers',
    table(ALONE, [
      ['Steps per second, one worker', asCount(one)],
      ['Steps per second, two workers', asCount(two)],
      ['Steps per second, two processes of one worker each', asCount(pair)],
      [
        'Two workers ÷ two processes',
        asRatio(share),
        target(`at least ${LEAST_SHARE}×`, share, (it) => it >= LEAST_SHARE),
      ],
    ]),
    `Each figure is the median of ${ROUNDS} runs of ${seconds} s of \`--suite all\`, with other seeds, taken in turns and ` +
      'free to use every core. The peer runs a campaign on one thread.',
  ];
}
