import fs from 'node:fs';
import { peakMegabytes } from '../launch.ts';
import { runLockstep } from '../lockstep.ts';
import { ALONE, asCount, asMegabytes, asRatio, table, target } from '../markdown.ts';
import type { Settings } from '../section.ts';
import { median, ratio } from '../statistics.ts';

const TARGET_MINUTES = 30;
const MOST_MEGABYTES = 500;
/** The heap takes a while to reach its working size, so the end is compared with the middle and not the start. */
const MOST_GROWTH = 1.1;

export async function soak({ seed, artifacts }: Settings, minutes: number): Promise<string[]> {
  const result = await runLockstep({ seed, artifacts, time: 60 * minutes, workers: 1 });
  const { report, memory } = result;
  const tenthFrom = (share: number): number | undefined =>
    median(memory.slice(share * memory.length, (share + 0.1) * memory.length).map(({ megabytes }) => megabytes));
  const [first, middle, last] = [0, 0.45, 0.9].map(tenthFrom);
  const [growth, peak] = [ratio(last, middle), peakMegabytes(result)];
  const ran = report.seconds / 60;
  const isFullLength = report.verdict === 'passed' && minutes >= TARGET_MINUTES;
  const caveat = isFullLength ? '' : ` (over ${ran.toFixed(1)} minutes, not ${TARGET_MINUTES})`;
  const flat = target(`flat, at most ${MOST_GROWTH}×${caveat}`, growth, (times) => times <= MOST_GROWTH);
  return [
    '## Soak',
    table(ALONE, [
      ['Verdict', report.verdict, target(`no finding${caveat}`, report.failures.length, (count) => count === 0)],
      ['Steps', asCount(report.steps)],
      ['Memory, first tenth', asMegabytes(first)],
      ['Memory, middle tenth', asMegabytes(middle)],
      ['Memory, last tenth', asMegabytes(last)],
      ['Last ÷ middle', asRatio(growth), flat],
      [
        'Peak memory',
        asMegabytes(peak),
        target(`under ${MOST_MEGABYTES} MB${caveat}`, peak, (size) => size < MOST_MEGABYTES),
      ],
    ]),
    `One \`lockstep run --workers 1\` on ${artifacts ?? 'the bundled contracts'}. ` +
      'Each tenth is the median of its samples of resident memory.',
    // The run's own folder goes when the benchmark ends, and finding the failure again could take as long.
    ...report.failures.map(
      ({ title, trace }) => `Found: ${title}\n\n\`\`\`json\n${fs.readFileSync(trace, 'utf8')}\`\`\``,
    ),
  ];
}
