/** The model's state, functions and invariants as Markdown. */
import type { Invariant } from '../../model/core/invariant.ts';
import type { Described, Rule } from './rules.ts';
import { fieldsOf, type ModelFunction } from './source.ts';

/** From TypeScript to the notation that the pages explain, applied in order. */
const NOTATION: readonly (readonly [RegExp, string])[] = [
  [/\b(\d+)n\b/g, '$1'],
  [/\bZERO_(ADDRESS|BYTES32)\b/g, '0'],
  [/\btx\.sender\b/g, 'caller'],
  [/\btx\.self\b/g, 'this'],
  [/\btx\.(now|state)\b/g, '$1'],
  [/\bconstants\.|EscrowManager__/g, ''],
  [/\[\.{3}assetKey\((.*?)\)\]/g, '[$1]'],
  [/ as (Address|bigint)\b/g, ''],
  [/(?<=\)) === true\b/g, ''],
  [/BigInt\((.*?)\)/g, '$1'],
  [/\(\.{3}args\)/g, '(…)'],
  [/typeof (.*) !== 'bigint'/, '$1 is not a number'],
  [/typeof (.*) !== 'boolean'/, '$1 is not a bool'],
  [/codeAt\(tx\.world, (\w+)\) === undefined/, '$1 has no code'],
  [/=== undefined/g, 'is missing'],
  [/!== undefined/g, 'is not missing'],
  [/([=!])==/g, '$1='],
  [/!(?!=)/g, 'not '],
  [/&&/g, 'and'],
  [/\|\|/g, 'or'],
];

const code = (text: string): string => `\`${text}\``;
const notated = (text: string): string =>
  code(NOTATION.reduce((result, [pattern, plain]) => result.replace(pattern, plain), text));

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

export function fieldTable(module: string, name: string): string {
  return table(
    ['Field', 'Type', 'Meaning'],
    fieldsOf(module, name).map((field) => [code(field.name), code(field.type), field.doc]),
  );
}

function outcome({ verb, text }: Rule): string {
  if (verb === 'revert') return text === '' ? '**revert** without data' : `**revert** ${notated(text)}`;
  return `${verb} ${notated(text)}`;
}

/** The rules of one branch share a row, as its condition is tested once, and the first of them may make it false. */
function ruleRows(rules: readonly Rule[]): string[][] {
  const rows: string[][] = [];
  rules.forEach((rule, i) => {
    const last = rows.at(-1);
    if (last && rule.when.length > 0 && rule.when === rules[i - 1]?.when) last[2] += `, then ${outcome(rule)}`;
    else rows.push([`${rows.length + 1}`, rule.when.map(notated).join(', '), outcome(rule)]);
  });
  return rows;
}

const signature = ({ name, parameters }: ModelFunction): string => code(`${name}(${parameters.join(', ')})`);

export function ruleTables(functions: readonly Described[]): string {
  const entry = (fn: Described): string[] => {
    const rows = ruleRows(fn.rules);
    const heading = [`### ${fn.name}`, `${signature(fn)}${fn.doc && `: ${fn.doc}`}`];
    return rows.length > 0 ? [...heading, table(['#', 'When', 'Then'], rows)] : heading;
  };
  return functions.flatMap(entry).join('\n\n');
}

export function summaryTable(headings: readonly [string, string], functions: readonly ModelFunction[]): string {
  return table(
    headings,
    functions.map((fn) => [signature(fn), fn.doc]),
  );
}

export function invariantTable(invariants: readonly Invariant[]): string {
  return table(
    ['ID', 'Claim', 'Evaluated when'],
    invariants.map(({ id, claim, when }) => [id, claim, when]),
  );
}

export function guaranteeTable(guarantees: readonly Invariant[]): string {
  return table(
    ['ID', 'Guarantee'],
    guarantees.map(({ id, claim }) => [id, claim]),
  );
}
