/** For each invariant, or for those whose IDs are given, searches its planted bug for a trace that breaks that very ID, and writes the ledger. */
import { writeAtomically } from '../../harness/files.ts';
import type { Divergence } from '../../harness/lockstep/divergence.ts';
import type { Tester } from '../../harness/lockstep/tester.ts';
import { search } from '../../harness/search/search.ts';
import { type Counterexample, shrinkTrace } from '../../harness/shrink/shrink.ts';
import { formatTrace } from '../../harness/trace/write.ts';
import { buildBugs, ledgerBugs } from './bugs/index.ts';
import { ledgerPage } from './ledger-page.ts';
import { LEDGER_PAGE, ledgerTrace } from './saved.ts';
import { testerFor } from './trial.ts';

const MAX_SEEDS = 50;

/** A bug may first show where the invariant's precondition does not hold, so several searches may be needed. */
async function findBreaking(id: string, tester: Tester): Promise<Counterexample> {
  const keeps = ({ broken }: Divergence): boolean => broken.includes(id);
  for (let seed = 1; seed <= MAX_SEEDS; seed++) {
    const plan = {
      subjects: [id.startsWith('TL-') ? 'timelock' : 'escrow'],
      seed,
      upgrades: false,
      keepGoing: false,
    } as const;
    const [found] = (await search(tester, plan, { seconds: Infinity, sequences: 100, workers: 1 })).found;
    if (found && keeps(found.divergence)) return shrinkTrace(tester, found, { keeps });
  }
  throw new Error(`no trace breaks ${id}`);
}

const wanted = Object.entries(ledgerBugs).filter(([id]) => process.argv.length === 2 || process.argv.includes(id));
const folders = await buildBugs(wanted.map(([, bug]) => bug));
for (const [id, bug] of wanted) {
  const tester = testerFor(folders.get(bug.name));
  const { trace, divergence } = await findBreaking(id, tester);
  if ((await tester.confirm(trace, divergence)) !== 'confirmed')
    throw new Error(`the plain engine does not confirm the trace for ${id}`);
  writeAtomically(
    ledgerTrace(id),
    formatTrace(tester.target.system, { ...trace, title: `${id} under the bug ${bug.name}` }),
  );
  console.log(`${id}: ${bug.name}, ${trace.steps.length} steps`);
}
writeAtomically(LEDGER_PAGE, ledgerPage());
