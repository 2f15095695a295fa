/** Finds the jumps that make a decision of the source, and counts how often it went each way. */
import type { Decision } from '../source/outline.ts';
import type { Program, Site } from '../source/program.ts';
import type { SourceFile } from '../source/source-file.ts';
import { contains, halts, isPlumbing, isSameSpan, OP } from '../source/source-map.ts';
import type { CodeHits } from './hits.ts';

/** How often the condition held, and how often it did not. */
export type Outcomes = readonly [number, number];

/** How far a path is followed to see where it leads. */
const MAX_PATH = 200;

/** The instructions that must run from one on, up to the next choice. */
function pathFrom(program: Program, first: Site | undefined): Site[] {
  const path: Site[] = [];
  for (let site = first; site && path.length < MAX_PATH;) {
    path.push(site);
    if (halts(site.op) || site.op === OP.JUMPI) break;
    site = site.op === OP.JUMP ? program.at(site.target) : program.after(site);
  }
  return path;
}

const reverts = (path: readonly Site[]): boolean => (path.at(-1)?.op ?? 0) >= OP.REVERT;

/**
 * Positive if the path is the one for a condition that holds, negative if it is the other, and larger the surer that
 * is. An optimizer may have merged an arm with its twin elsewhere, so that the path shows nothing of it.
 */
function leaning(path: readonly Site[], file: SourceFile, decision: Decision): number {
  const inArm = (site: Site): number =>
    decision.arms.findIndex((arm) => arm && site.file === file && contains(arm, site));
  const [first, second] = decision.arms;
  for (const [weight, sites] of [
    [8, path.filter(({ op }) => !isPlumbing(op))],
    [2, path],
  ] as const) {
    const arm = sites.map(inArm).find((index) => index >= 0);
    if (arm !== undefined) return arm === 0 ? weight : -weight;
  }
  if (!reverts(path)) return 0;
  if (decision.kind === 'require') return -4;
  const raises = (arm = { start: 0, end: 0 }): number =>
    Number(/\brevert\b/.test(file.content.toString('latin1', arm.start, arm.end)));
  return 4 * (raises(first) - raises(second));
}

/** Whether the jump is taken when the condition holds. Solc's two code generators differ, and the optimizer turns some round. */
function jumpsIfTrue(program: Program, jump: Site, file: SourceFile, decision: Decision): boolean {
  const [taken = 0, passed = 0] = [program.at(jump.target), program.after(jump)].map((next) =>
    leaning(pathFrom(program, next), file, decision),
  );
  if (taken !== passed) return taken > passed;
  return program.isViaIR
    ? decision.kind === 'try' || (decision.kind === 'if' && !decision.arms[1])
    : decision.kind !== 'if';
}

/** There are several where a modifier or an inlined function has been copied. */
function jumpsDeciding(program: Program, file: SourceFile, decision: Decision): Site[] {
  const own = program.jumpsOf(file, decision);
  // The further jumps of a `try` choose among its `catch` clauses.
  if (own.length > 0 || !program.isViaIR) return decision.kind === 'try' ? own.slice(0, 1) : own;
  // Via IR, two arms become a switch, and only the place that it jumps to still names the decision.
  const isAnothers = (jump: Site): boolean =>
    jump.file?.outline.decisions.some((other) => isSameSpan(other, jump)) ?? false;
  return decision.arms[1] ? program.jumpsTo(file, decision).filter((jump) => !isAnothers(jump)) : [];
}

/** Via IR, the jump of an inlined `require` has no place. It is the first after the condition that may revert. */
function inlinedJumps(program: Program, file: SourceFile, decision: Decision): Site[] {
  const isOwn = (site: Site | undefined): boolean => site?.file === file && contains(decision, site);
  const jumps = program.sites.filter(isOwn).flatMap((site) => {
    const [, ...rest] = pathFrom(program, site);
    const jump = rest.at(-1);
    return jump?.op === OP.JUMPI && !rest.some(({ statement }) => statement) ? [jump] : [];
  });
  return [...new Set(jumps)].filter((jump) => {
    const paths = [program.at(jump.target), program.after(jump)].map((next) => pathFrom(program, next));
    const onward = paths.filter((path) => !reverts(path));
    // An overflow check in the condition is followed by more of it.
    return onward.length === 1 && !onward[0]?.some((site) => !isPlumbing(site.op) && isOwn(site));
  });
}

/** A `require` may be compiled to a call of a routine, which does not return if the condition fails. */
function viaRoutine(program: Program, hits: CodeHits, file: SourceFile, decision: Decision): Outcomes[] {
  return program.jumpsOf(file, decision, OP.JUMP).flatMap((call): Outcomes[] => {
    const next = program.after(call);
    if (call.jump !== 'i' || next?.op !== OP.JUMPDEST || next.statement !== call.statement) return [];
    const returns = Math.min(hits.runs(next.pc), hits.runs(call.pc));
    return [[returns, hits.runs(call.pc) - returns]];
  });
}

/** @returns nothing if the program has no trace of the decision. */
export function outcomesOf(
  program: Program,
  hits: CodeHits,
  file: SourceFile,
  decision: Decision,
): Outcomes | undefined {
  const countsOf = (jump: Site): Outcomes => {
    const [taken, passed] = [hits.jumps(jump.pc), hits.runs(jump.pc) - hits.jumps(jump.pc)];
    return jumpsIfTrue(program, jump, file, decision) ? [taken, passed] : [passed, taken];
  };
  const copies = jumpsDeciding(program, file, decision).map(countsOf);
  if (copies.length === 0 && decision.kind === 'require') {
    copies.push(...viaRoutine(program, hits, file, decision));
    if (copies.length === 0 && program.isViaIR) copies.push(...inlinedJumps(program, file, decision).map(countsOf));
  }
  return copies.length === 0 ? undefined : copies.reduce((sum, one) => [sum[0] + one[0], sum[1] + one[1]]);
}
