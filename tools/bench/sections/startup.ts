import { NoVerdict } from '../launch.ts';
import { passing, runLockstep } from '../lockstep.ts';
import { asSeconds, beside, BESIDE_PEER, table, target } from '../markdown.ts';
import { runPeerBriefly } from '../peer/run.ts';
import type { Settings } from '../section.ts';
import { medianOf } from '../statistics.ts';

const REPEATS = 5;
const MOST_SECONDS = 1;
const SHORTEST_SEARCH = 0.1;

/** The wall time of a run with only just enough time to compare a step. */
async function briefestRun(seed: number, time = SHORTEST_SEARCH): Promise<number> {
  try {
    return passing(await runLockstep({ seed, time, workers: 1 })).wallSeconds;
  } catch (error) {
    if (error instanceof NoVerdict && error.message.includes('compared no call')) return briefestRun(seed, 2 * time);
    throw error;
  }
}

export async function startup({ seed }: Settings): Promise<string[]> {
  await runPeerBriefly('escrow', seed);
  const ours = await medianOf(REPEATS, () => briefestRun(seed));
  const peer = await medianOf(REPEATS, async () => (await runPeerBriefly('escrow', seed)).wallSeconds);
  const goal = target(`under ${MOST_SECONDS} s`, ours, (seconds) => seconds < MOST_SECONDS);
  return [
    '## Start-up',
    table(BESIDE_PEER, [['Launch to first compared step', ...beside(asSeconds, ours, peer), goal]]),
    `Both are upper bounds: the median of ${REPEATS} wall times, from launch to exit, of a run that stops at once. ` +
      `Lockstep gets \`--workers 1 --time ${SHORTEST_SEARCH}\`, doubled if it compared nothing. ` +
      'Forge makes one call of the escrow suite, which is already compiled.',
  ];
}
