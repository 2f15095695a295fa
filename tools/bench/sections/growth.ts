import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from '../../../harness/index.ts';
import { packageRoot } from '../../../harness/package-root.ts';
import { accounts, call, constants, contracts, type Step } from '../../../model/index.ts';
import { toAddress, toBytes32, ZERO_BYTES32 } from '../../../model/core/values.ts';
import { buildBugs, findBug } from '../../mutation/bugs/index.ts';
import { passing } from '../lockstep.ts';
import { ALONE, asCount, asMilliseconds, asRatio, asSeconds, type Row, table, target } from '../markdown.ts';
import { medianOf } from '../statistics.ts';
import { saveSteps } from '../steady-trace.ts';

const [SHORT, LONG, LONGEST] = [1000, 10_000, 100_000];
const DEPOSITS_BEFORE_FAILURE = 3000;
const REPEATS = 3;
const MOST_GROWTH = 1.5;
const YEAR = 31_536_000n;

const { admin, module, user1 } = accounts;
const stranger = (i: number): `0x${string}` => toAddress(2n ** 64n + BigInt(i));
const deposit = call(module, 'escrow.createEscrow', 1n, user1, contracts.erc20, 0n);

/** Each kind's step at a position. All but the first step and the waits add one object. */
const KINDS: Record<string, (i: number) => Step> = {
  'Live escrows': (i) => (i === 0 ? call(user1, 'erc20.mint', user1, BigInt(LONGEST)) : deposit),
  'Pending operations, with a wait every tenth step': (i) =>
    i % 10 === 9
      ? { wait: 60n }
      : call(admin, 'timelock.schedule', user1, 0n, '0x', ZERO_BYTES32, toBytes32(BigInt(i)), YEAR),
  'Role holders': (i) => call(admin, 'timelock.grantRole', constants.PROPOSER_ROLE, stranger(i)),
  Modules: (i) => call(admin, 'escrow.registerModule', constants.MARKETPLACE, stranger(i)),
  Allowances: (i) => call(user1, 'erc20.approve', stranger(i), 1n),
};

const stepsOf = (length: number, stepAt: (i: number) => Step): Step[] => Array.from({ length }, (_, i) => stepAt(i));

export async function growth(): Promise<string[]> {
  // The traces run in this process, since a new one would charge the JIT's warm-up mostly to the short trace.
  const built = pathToFileURL(path.join(packageRoot, 'dist', 'harness', 'index.js'));
  const { replay } = (await import(built.href)) as typeof Library;
  async function millisecondsPerStep(file: string): Promise<number> {
    const { report } = passing({ report: await replay(file) });
    return (1000 * report.seconds) / report.steps;
  }

  const rows: Row[] = [];
  for (const [kind, stepAt] of Object.entries(KINDS)) {
    const [shortFile = '', longFile = '', longestFile = ''] = [SHORT, LONG, LONGEST].map((length) =>
      saveSteps(stepsOf(length, stepAt)),
    );
    await millisecondsPerStep(longFile);
    const short = await medianOf(REPEATS, () => millisecondsPerStep(shortFile));
    const long = await medianOf(REPEATS, () => millisecondsPerStep(longFile));
    const longest = await millisecondsPerStep(longestFile);
    const worst = Math.max((long ?? NaN) / (short ?? NaN), longest / (long ?? NaN));
    const goal = target(`at most ${MOST_GROWTH}×`, worst, (times) => times <= MOST_GROWTH);
    rows.push([kind, ...[short, long, longest].map(asMilliseconds), asRatio(worst), goal]);
  }

  const [artifacts] = (await buildBugs([await findBug('claim-keeps-reserve')])).values();
  const failing = saveSteps([
    ...stepsOf(DEPOSITS_BEFORE_FAILURE, () => deposit),
    call(module, 'escrow.claim', 1n, 1n, user1),
  ]);
  let foundAt = 0;
  const { seconds: finding } = await replay(failing, { artifacts, onFinding: () => (foundAt = performance.now()) });
  const confirming = (performance.now() - foundAt) / 1000;

  return [
    '## Growth',
    table(
      ['Each step adds', ...[SHORT, LONG, LONGEST].map((n) => `${asCount(n)} steps`), 'Worst tenfold', 'Target'],
      rows,
    ),
    'Each figure is the cost of a call in a replay, in one warm process. Reading the file and deployment are not timed.',
    table(ALONE, [
      [`Finding a failure after ${asCount(DEPOSITS_BEFORE_FAILURE)} deposits`, asSeconds(finding)],
      ['Confirming it', asSeconds(confirming)],
      ['Confirming ÷ finding', asRatio(confirming / finding)],
    ]),
  ];
}
