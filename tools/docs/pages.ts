/** Which generated block goes where in the pages of the readable spec. */
import { deuss, escrowInvariants, guarantees, timelockInvariants } from '../../model/index.ts';
import { custody, described, internalRules, ownership, type Subject } from './contracts.ts';
import { lifecycleDiagram } from './lifecycle.ts';
import type { Described } from './rules.ts';
import { fieldTable, guaranteeTable, invariantTable, ruleTables, summaryTable } from './tables.ts';

const isCustody = (fn: Described): boolean => custody.some(({ name }) => name === fn.name);

/** A view with guards of its own needs its rules shown, as an action does. */
function functionBlocks(subject: Subject, functions = described[subject]): Record<string, string> {
  const own = functions.filter((fn) => !isCustody(fn));
  const internal = functions === ownership ? [] : internalRules(subject);
  const isPlainView = ({ name, errors }: Described): boolean =>
    deuss.member(subject).functions.get(name)?.view === true && errors.size === 0;
  return {
    actions: ruleTables(own.filter((fn) => !isPlainView(fn))),
    views: summaryTable(['View', 'Answer'], own.filter(isPlainView)),
    ...(internal.length > 0 && { internal: summaryTable(['Rule', 'What it does'], internal) }),
  };
}

type Page = Subject | 'ownership' | 'guarantees';

const blocks: Record<Page, Record<string, string>> = {
  guarantees: { guarantees: guaranteeTable(guarantees) },
  ownership: { state: fieldTable('shared/ownership', 'Ownership'), ...functionBlocks('escrow', ownership) },
  assets: { state: fieldTable('asset-manager/rules', 'AssetManagerState'), ...functionBlocks('assets') },
  bond: { state: fieldTable('bond/rules', 'BondState'), ...functionBlocks('bond') },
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
export function withFreshBlocks(page: Page, text: string): string {
  return Object.entries(blocks[page]).reduce((result, [name, block]) => {
    const [start, end] = [`<!-- generated: ${name} -->`, '<!-- end -->'];
    const marked = new RegExp(`${start}(?:(?!<!--)[^])*${end}`);
    if (!marked.test(result)) throw new Error(`The ${page} page has no "${start}" followed by "${end}"`);
    return result.replace(marked, () => `${start}\n\n${block}\n\n${end}`);
  }, text);
}
