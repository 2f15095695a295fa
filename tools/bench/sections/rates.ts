import { peakMegabytes } from '../launch.ts';
import { passing, runLockstep, stepsPerSecond } from '../lockstep.ts';
import { asCount, asMegabytes, beside, BESIDE_PEER, type Row, table, target } from '../markdown.ts';
import { runPassingPeer, runPeerBriefly } from '../peer/run.ts';
import type { Settings } from '../section.ts';
import { ratio } from '../statistics.ts';

const LEAST_ESCROW_RATIO = 0.2;
const LEAST_PLAIN_RATE = 100;

export async function rates({ seconds, seed, artifacts }: Settings): Promise<string[]> {
  const speeds: Row[] = [];
  const memories: Row[] = [];
  for (const suite of ['escrow', 'timelock'] as const) {
    await runPeerBriefly(suite, seed);
    const search = { suite, seed, artifacts, time: seconds, oneCore: true };
    const ours = passing(await runLockstep({ ...search, workers: 1 }));
    const peer = await runPassingPeer(search);
    const [ourRate, peerRate] = [stepsPerSecond(ours), peer.effectiveCalls / peer.seconds];
    const goal = target(
      `at least ${LEAST_ESCROW_RATIO}×`,
      ratio(ourRate, peerRate),
      (share) => share >= LEAST_ESCROW_RATIO,
    );
    speeds.push([
      `Steps per second, ${suite} suite`,
      ...beside(asCount, ourRate, peerRate),
      suite === 'escrow' ? goal : '',
    ]);
    memories.push([`Peak memory, ${suite} suite`, ...beside(asMegabytes, peakMegabytes(ours), peakMegabytes(peer))]);
  }
  const plain = stepsPerSecond(
    passing(await runLockstep({ seed, artifacts, time: seconds, workers: 1, engine: 'plain' })),
  );
  speeds.push([
    'Steps per second, `--engine plain`',
    asCount(plain),
    '',
    '',
    target(`at least ${LEAST_PLAIN_RATE}`, plain, (rate) => rate >= LEAST_PLAIN_RATE),
  ]);
  return [
    '## Speed and memory',
    table(BESIDE_PEER, [...speeds, ...memories]),
    `Each run is ${seconds} s on one worker and one core, on ${artifacts ?? 'the bundled contracts'}, without start-up. ` +
      "A step of the peer's is a handler call that no clamp skipped. Memory is the process's peak resident set.",
  ];
}
