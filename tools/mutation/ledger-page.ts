import fs from 'node:fs';
import path from 'node:path';
import { guarantees, invariants } from '../../model/index.ts';
import { type InvariantId, ledgerBugs } from './bugs/index.ts';
import { LEDGER_PAGE, ledgerTrace } from './saved.ts';

export function ledgerPage(): string {
  const rows = [...invariants, ...guarantees].map(({ id }) => {
    const { name, description } = ledgerBugs[id as InvariantId];
    const { length } = (JSON.parse(fs.readFileSync(ledgerTrace(id), 'utf8')) as { steps: unknown[] }).steps;
    const link = path.relative(path.dirname(LEDGER_PAGE), ledgerTrace(id)).replaceAll(path.sep, '/');
    return `| ${id} | \`${name}\` | ${description.replaceAll('|', '\\|')} | [${length} step${length === 1 ? '' : 's'}](${link}) |`;
  });
  return `# Every invariant can fail

For each of the ${invariants.length} invariants and the ${guarantees.length} guarantees, this is a bug planted in bytecode that breaks that very ID, and a
trace that shows it. \`npm test\` compiles each bug, replays its trace, and requires the ID among the broken ones. \`npm run ledger\` searches
for the traces afresh and writes this page. The bugs are in \`tools/mutation/bugs/\`.

| Invariant | Bug | What is wrong | Trace |
|---|---|---|---|
${rows.join('\n')}
`;
}
