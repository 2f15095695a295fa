import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';
import { ERC1155 } from '../../../model/fixtures/assets.ts';
import { accounts, contracts } from '../../../model/names.ts';
import { call } from '../../../model/core/steps.ts';
import { buildBugs, findBug } from '../../mutation/bugs/index.ts';
import { lockstep, passing, runLibrary } from '../lockstep.ts';
import { asCount, asSeconds, type Row, table } from '../markdown.ts';
import { freshFolder } from '../scratch.ts';
import type { Settings } from '../section.ts';
import { saveSteps, steadySteps } from '../steady-trace.ts';

const STEPS_BEFORE_FAILURE = 1000;
const LIBRARY_SEQUENCES = 20;

async function replayRow(): Promise<Row> {
  const { report, wallSeconds } = passing(await lockstep(['replay', path.join(packageRoot, 'test', 'recordings')]));
  const work = `${report.traces.length} traces, ${asCount(report.steps)} calls`;
  return ['`lockstep replay test/recordings`', work, asSeconds(wallSeconds)];
}

/** The steady steps never sweep, so the bug shows only in the last two, which take a reserved token. */
async function shrinkRow(): Promise<Row> {
  const { admin, module, outsider, user1 } = accounts;
  const [artifacts] = (await buildBugs([await findBug('sweep-ignores-erc1155-reserve')])).values();
  const steps = [
    ...steadySteps(STEPS_BEFORE_FAILURE),
    call(module, 'escrow.createEscrow', 7n, user1, contracts.erc1155, 1n),
    call(admin, 'escrow.sweep', ERC1155, contracts.erc1155, 1n, 3n, outsider),
  ];
  const { report, wallSeconds } = await lockstep(['shrink', saveSteps(steps)], { artifacts, out: freshFolder() });
  return [
    '`lockstep shrink`',
    `${asCount(steps.length)} steps to ${asCount(report.failures[0]?.steps)}`,
    asSeconds(wallSeconds),
  ];
}

async function libraryRow(seed: number): Promise<Row> {
  const { report, wallSeconds } = passing(await runLibrary({ seed, sequences: LIBRARY_SEQUENCES, workers: 1 }));
  const work = `${LIBRARY_SEQUENCES} sequences on one worker, ${asCount(report.steps)} calls`;
  return ["The library's `run`", work, asSeconds(wallSeconds)];
}

export async function commands({ seed }: Settings): Promise<string[]> {
  const rows = [await replayRow(), await shrinkRow(), await libraryRow(seed)];
  return ['## Other commands', table(['Command', 'Work', 'Launch to exit'], rows)];
}
