/** Which generated block goes where in the pages of the readable spec. */
import fs from 'node:fs';
import { functionsOf } from '../../model/core/abi.ts';
import { escrowInvariants, timelockInvariants } from '../../model/escrow/invariants/index.ts';
import { lifecycleDiagram } from './lifecycle.ts';
import { type Described, withRules } from './rules.ts';
import { functionsIn } from './source.ts';
import { fieldTable, invariantTable, ruleTables, viewTable } from './tables.ts';

const custody = functionsIn('escrow-custody');

export const described = {
  escrow: withRules([...functionsIn('escrow'), ...custody]),
  timelock: withRules(functionsIn('timelock')),
};

export type Page = keyof typeof described;

export const pages = Object.keys(described) as Page[];

const isCustody = (fn: Described): boolean => custody.some(({ name }) => name === fn.name);

/** A view with guards of its own needs its rules shown, as an action does. */
function functionBlocks(page: Page): Record<string, string> {
  const own = described[page].filter((fn) => !isCustody(fn));
  const isPlainView = ({ name, errors }: Described): boolean =>
    functionsOf[page].get(name)?.view === true && errors.size === 0;
  return { actions: ruleTables(own.filter((fn) => !isPlainView(fn))), views: viewTable(own.filter(isPlainView)) };
}

const blocks: Record<Page, Record<string, string>> = {
  escrow: {
    state: fieldTable('escrow', 'EscrowState'),
    record: fieldTable('escrow', 'Escrow'),
    ...functionBlocks('escrow'),
    custody: ruleTables(described.escrow.filter(isCustody)),
    invariants: invariantTable(escrowInvariants),
  },
  timelock: {
    state: fieldTable('timelock', 'TimelockState'),
    diagram: lifecycleDiagram(),
    ...functionBlocks('timelock'),
    invariants: invariantTable(timelockInvariants),
  },
};

export const fileOf = (page: Page): URL => new URL(`../../docs/${page}.md`, import.meta.url);

/** Git may have checked the page out with CRLF. */
export const published = (page: Page): string => fs.readFileSync(fileOf(page), 'utf8').replaceAll('\r\n', '\n');

/** The page with fresh blocks between its markers. The prose around them is kept. */
export function regenerated(page: Page, text = published(page)): string {
  return Object.entries(blocks[page]).reduce((result, [name, block]) => {
    const [start, end] = [`<!-- generated: ${name} -->`, '<!-- end -->'];
    const marked = new RegExp(`${start}(?:(?!<!--)[^])*${end}`);
    if (!marked.test(result)) throw new Error(`docs/${page}.md has no "${start}" followed by "${end}"`);
    return result.replace(marked, () => `${start}\n\n${block}\n\n${end}`);
  }, text);
}
