/** Which generated block goes where in the pages of the readable spec. */
import { deuss, escrowInvariants, timelockInvariants } from '../../model/index.ts';
import { custody, described, internalRules, type Subject } from './contracts.ts';
import { lifecycleDiagram } from './lifecycle.ts';
import type { Described } from './rules.ts';
import { fieldTable, invariantTable, ruleTables, summaryTable } from './tables.ts';

const isCustody = (fn: Described): boolean => custody.some(({ name }) => name === fn.name);

/** A view with guards of its own needs its rules shown, as an action does. */
function functionBlocks(subject: Subject): Record<string, string> {
  const own = described[subject].filter((fn) => !isCustody(fn));
  const isPlainView = ({ name, errors }: Described): boolean =>
    deuss.member(subject).functions.get(name)?.view === true && errors.size === 0;
  return {
    actions: ruleTables(own.filter((fn) => !isPlainView(fn))),
    views: summaryTable(['View', 'Answer'], own.filter(isPlainView)),
    internal: summaryTable(['Rule', 'What it does'], internalRules(subject)),
  };
}

const blocks: Record<Subject, Record<string, string>> = {
  escrow: {
    state: fieldTable('escrow/rules', 'EscrowState'),
    record: fieldTable('escrow/rules', 'Escrow'),
    ...functionBlocks('escrow'),
    custody: ruleTables(described.escrow.filter(isCustody)),
    invariants: invariantTable(escrowInvariants),
  },
  timelock: {
    state: fieldTable('timelock/rules', 'TimelockState'),
    diagram: lifecycleDiagram(),
    ...functionBlocks('timelock'),
    invariants: invariantTable(timelockInvariants),
  },
};

/** The page with fresh blocks between its markers. The prose around them is kept. */
export function withFreshBlocks(page: Subject, text: string): string {
  return Object.entries(blocks[page]).reduce((result, [name, block]) => {
    const [start, end] = [`<!-- generated: ${name} -->`, '<!-- end -->'];
    const marked = new RegExp(`${start}(?:(?!<!--)[^])*${end}`);
    if (!marked.test(result)) throw new Error(`docs/${page}.md has no "${start}" followed by "${end}"`);
    return result.replace(marked, () => `${start}\n\n${block}\n\n${end}`);
  }, text);
}
