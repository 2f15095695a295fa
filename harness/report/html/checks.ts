/** The sections that say what a command checked, and what it did not. */
import { type Counts, SUCCESS } from '../../lockstep/tally.ts';
import type { Report } from '../report.ts';
import { isTested, number } from '../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { badge, claim, code, list, type Row, type Section, table } from './parts.ts';

function invariantTable({ invariants, claims, preconditions, failures }: Report): Content {
  const broken = new Set(failures.flatMap((failure) => failure.broken));
  const status = (id: string, count: number): Markup => {
    if (broken.has(id)) return badge('bad', 'broken');
    return count > 0 ? badge('good', 'held') : badge('warn', 'never evaluated');
  };
  const rows = Object.entries(invariants).map(([id, count]) => ({
    cells: [id, claim(claims[id], preconditions[id]), number(count), status(id, count)],
    marked: broken.has(id),
  }));
  return table('invariants', ['ID', 'Claim', 'Evaluated', 'Result'], rows);
}

/** The escrow's own prefix would crowd out the part that matters. After another one, the line may break. */
const shortName = (error: string): string => error.replace(/^EscrowManager__/, '').replace('__', ': ');

function outcomeCells(counts: Counts = {}, unreached: readonly string[] = []): Content {
  const names = [...new Set([...Object.keys(counts), ...unreached])];
  names.sort((a, b) => Number(b === SUCCESS) - Number(a === SUCCESS) || shortName(a).localeCompare(shortName(b), 'en'));
  return list(
    names.map((name) => {
      const count = counts[name];
      const kind = count === undefined ? 'unreached' : name === SUCCESS ? 'success' : 'revert';
      const times = count === undefined ? 'never' : number(count);
      return markup`<span class="outcome ${kind}" title="${name}"><span>${shortName(name)}</span> <b>${times}</b></span>`;
    }),
  );
}

function outcomeGrid(report: Report): Content {
  const { outcomes, unreached } = report;
  const labels = [...new Set([...Object.keys(outcomes), ...Object.keys(unreached)])].sort();
  const { guaranteesOnly, neverSucceeded } = report.functions;
  const name = (label: string): Content => [
    label,
    guaranteesOnly.includes(label) && [' ', badge('warn', 'guarantees only')],
    neverSucceeded.includes(label) && [' ', badge('warn', 'never succeeded')],
  ];
  const row = (label: string): Row => ({ cells: [name(label), outcomeCells(outcomes[label], unreached[label])] });
  const grid = (shown: readonly string[]): Content => table('grid', ['Function', 'Outcomes'], shown.map(row));
  const others = grid(labels.filter((label) => !isTested(report, label)));
  const folded = others && markup`<details><summary>Other contracts</summary>${others}</details>`;
  return labels.length > 0 && [grid(labels.filter((label) => isTested(report, label))), folded];
}

export function checks(report: Report): Section[] {
  const handlers = Object.entries(report.handlers).sort();
  return [
    {
      id: 'invariants',
      title: 'Invariants',
      lead: 'An invariant counts as evaluated only when its precondition held.',
      body: invariantTable(report),
    },
    {
      id: 'outcomes',
      title: 'Outcomes',
      lead: 'How often each function ended in each way. A dashed cell is an outcome of the model that was never reached.',
      body: outcomeGrid(report),
    },
    {
      id: 'never-called',
      title: 'Never called',
      lead: "These state-changing functions are in the contracts' ABIs. The verdict says nothing about them.",
      body: list(report.neverCalled.map(code)),
    },
    {
      id: 'handlers',
      title: 'Handlers',
      lead: 'A handler is skipped when the state offers it no valid arguments.',
      body: table(
        'counts',
        ['Handler', 'Ran', 'Skipped'],
        handlers.map(([name, { ran = 0, skipped = 0 }]) => ({ cells: [name, number(ran), number(skipped)] })),
      ),
    },
    {
      id: 'writes',
      title: 'Unexplained writes',
      lead: 'Storage that changed, but that no getter shows. `--strict-writes` fails on it.',
      body: table(
        'counts',
        ['Function', 'Slots'],
        Object.entries(report.unexplainedWrites).map(([label, count]) => ({ cells: [label, number(count)] })),
      ),
    },
  ];
}
