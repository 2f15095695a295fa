/** How often each statement and function of a program ran, from the counts of its instructions. */
import type { Decision, Definition, Statement } from '../source/outline.ts';
import type { Program, Site } from '../source/program.ts';
import type { SourceFile } from '../source/source-file.ts';
import { isPlumbing, isSameSpan, OP } from '../source/source-map.ts';
import { type Outcomes, outcomesOf } from './branches.ts';
import type { CodeHits } from './hits.ts';

/** Only what the program has code for. */
export interface FileCounts {
  readonly definitions: Map<Definition, number>;
  readonly statements: Map<Statement, number>;
  readonly decisions: Map<Decision, Outcomes>;
}

function groupBy<Key>(sites: readonly Site[], keyOf: (site: Site) => Key): Map<Key, Site[]> {
  const groups = new Map<Key, Site[]>();
  for (const site of sites) {
    const group = groups.get(keyOf(site)) ?? [];
    group.push(site);
    groups.set(keyOf(site), group);
  }
  return groups;
}

/** The runs of a statement's first instruction, in each copy: a modifier has one per function. Nothing if it has no code. */
function timesEntered(sites: readonly Site[], hits: CodeHits): number | undefined {
  const telling = [
    sites.filter(({ op, jump }) => !isPlumbing(op) || jump === 'i'),
    sites.filter(({ op }) => op !== OP.JUMPDEST),
  ].find(({ length }) => length > 0);
  if (telling === undefined) return undefined;
  const isLike = (a?: Site, b?: Site): boolean => !!a && !!b && a.op === b.op && isSameSpan(a, b);
  const heads = telling.filter(
    (site, i) =>
      i === 0 ||
      (site.definition?.kind === 'modifier' && isLike(site, telling[0]) && isLike(telling[i - 1], telling.at(-1))),
  );
  // An optimizer may have put first what runs last, or only on a failure.
  return (
    heads.reduce((sum, { pc }) => sum + hits.runs(pc), 0) || (telling.map(({ pc }) => hits.runs(pc)).find(Boolean) ?? 0)
  );
}

/** An optimizer leaves some statements no code of their own. Where their neighbours settle whether they ran, they count. */
function inferTheRest({ outline }: SourceFile, { definitions, statements }: FileCounts): void {
  for (const statement of outline.statements.toReversed()) {
    const [{ previous }, times] = [statement, statements.get(statement)];
    if (previous && times && !statements.has(previous)) statements.set(previous, times);
  }
  for (const statement of outline.statements.filter((one) => !statements.has(one))) {
    const { previous, parent, definition } = statement;
    if (previous) {
      if (statements.get(previous) === 0) statements.set(statement, 0);
    } else if (!parent && definitions.has(definition)) statements.set(statement, definitions.get(definition) ?? 0);
  }
}

export function countsIn(program: Program, hits: CodeHits, file: SourceFile): FileCounts {
  const counts: FileCounts = { definitions: new Map(), statements: new Map(), decisions: new Map() };
  const sites = program.sites.filter((site) => site.file === file && site.definition);
  const [byDefinition, byStatement] = [
    groupBy(sites, (site) => site.definition),
    groupBy(sites, (site) => site.statement),
  ];

  for (const decision of file.outline.decisions) {
    const outcomes = byDefinition.has(file.definitionAround(decision)) && outcomesOf(program, hits, file, decision);
    if (outcomes) counts.decisions.set(decision, outcomes);
  }

  for (const statement of file.outline.statements) {
    const { arm, previous, parent } = statement;
    if (!byDefinition.has(statement.definition)) continue;
    const own = timesEntered(byStatement.get(statement) ?? [], hits);
    const decided = [...counts.decisions].find(([decision]) => isSameSpan(decision, statement))?.[1];
    const ofArm = arm && counts.decisions.get(arm.decision)?.[arm.index];
    let times = decided ? Math.max(own ?? 0, decided[0] + decided[1]) : own;
    // An optimizer keeps one of several equal blocks, such as two reverts with one error. The decision tells them apart.
    const isCatch = arm?.decision.kind === 'try' && arm.index === 1;
    if (ofArm !== undefined && previous === undefined && !(isCatch && own !== undefined)) times = ofArm;
    else if (times && (ofArm === 0 || (parent && counts.statements.get(parent) === 0))) times = 0;
    if (times !== undefined) counts.statements.set(statement, times);
  }

  const calls = program.sites.filter(({ jump }) => jump === 'i');
  for (const [definition, own] of byDefinition) {
    if (definition === undefined || definition.kind === 'variable') continue;
    const entries = own.filter(
      (site) => isSameSpan(site, definition) && calls.some(({ target }) => target === site.pc),
    );
    const called = entries.reduce((sum, { pc }) => sum + hits.runs(pc), 0);
    const body = [...counts.statements].filter(([statement]) => statement.definition === definition);
    const inside = body.length > 0 ? body.find(([, times]) => times > 0)?.[1] : timesEntered(own, hits);
    counts.definitions.set(definition, Math.max(called, inside ?? 0));
  }
  inferTheRest(file, counts);
  return counts;
}
