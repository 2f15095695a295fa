/**
 * Follows one call through the Solidity functions of its contract. An optimizer inlines functions and shares equal
 * blocks among them, so the source map is believed only where the source could have led there.
 */
import type { Statement } from '../source/outline.ts';
import type { Program, Site } from '../source/program.ts';
import type { SourceFile } from '../source/source-file.ts';
import { contains, isPlumbing, isSameSpan, OP, type Span } from '../source/source-map.ts';
import type { Callee, CallGraph } from './call-graph.ts';

/** A function that is running. It is never changed, so it can be kept as a picture of the stack. */
export interface Activation extends Callee {
  /** What it is at. At first, the whole function. */
  readonly at: Span;
  readonly caller: Activation | undefined;
}

export function activationsIn(top: Activation | undefined): Activation[] {
  return top ? [top, ...activationsIn(top.caller)] : [];
}

/** The caller at its call of that name: the one that it is in, or else the next, or else the last. */
function atCallOf(caller: Activation, name: string): Activation {
  const { definition, file, at } = caller;
  const calls = definition.calls.filter((call) => call.name === name);
  const from = file.statementAround(at)?.start ?? definition.start;
  const call = calls.find((one) => contains(one, at)) ?? calls.find(({ start }) => start >= from) ?? calls.at(-1);
  return call ? { ...caller, at: call } : caller;
}

function descend(caller: Activation | undefined, route: readonly Callee[]): Activation | undefined {
  return route.reduce<Activation | undefined>(
    (above, { file, definition }) => ({
      file,
      definition,
      at: definition,
      caller: above && atCallOf(above, definition.name),
    }),
    caller,
  );
}

/** No optimizer runs it anywhere but where the source has it. */
const isDecisive = ({ op, jump }: Site): boolean =>
  jump === 'i' || op === OP.JUMPI || op === OP.SSTORE || op >= OP.LOG0;

/** It comes after what the function is at, or is a statement nested in that. */
function isFurtherOn(site: Site, { file, at }: Activation): boolean {
  return site.start >= at.end || (contains(at, site) && site.statement !== file.statementAround(at));
}

export class CallStack {
  top: Activation | undefined;
  /** The names that the outermost function may have. */
  entryNames: readonly string[];
  /** The stack at the latest instruction of a statement. */
  latest: Activation | undefined;
  /** The jumps into functions that have not returned. The compiler's own routines count as the line that calls them. */
  private readonly jumps: { readonly top: Activation | undefined; readonly isRoutine: boolean }[] = [];
  private previous: Site | undefined;
  private latestChoice: Activation | undefined;
  private latestWrite: Activation | undefined;

  constructor(
    readonly program: Program,
    private readonly graph: CallGraph,
  ) {
    this.entryNames = program.pattern.isCreation ? ['constructor'] : ['receive', 'fallback'];
  }

  step(pc: number): void {
    const [site, jump] = [this.program.at(pc), this.previous?.jump];
    this.previous = site;
    if (jump === 'o') this.top = this.jumps.pop()?.top ?? this.top;
    if (jump === 'i') this.jumpInto(site);
    if (site?.op === OP.SSTORE && !site.statement) this.latestWrite = this.top = this.writing(site);
    if (site?.file === undefined || site.definition === undefined || this.jumps.at(-1)?.isRoutine) return;
    const next = this.movedTo(site, { file: site.file, definition: site.definition });
    if (next === undefined) return;
    this.top = next;
    if (site.statement) this.latest = next;
    if (site.statement && site.op === OP.JUMPI) this.latestChoice = next;
  }

  /** The stack of a call that has just reverted, put right if its last block is shared with another check. */
  get reverting(): Activation | undefined {
    const { top, latestChoice, program } = this;
    const check = top?.file.outline.decisions.findLast((one) => one.kind === 'require' && contains(one, top.at));
    const isSkipped = top && check && program.jumpsOf(top.file, check).length > 0;
    if (isSkipped && latestChoice && !(latestChoice.file === top.file && contains(check, latestChoice.at)))
      return isSameSpan(top.at, check) ? latestChoice : top;
    const raising = top?.file.outline.statements.find(
      ({ arm, start }) =>
        arm && isSameSpan(arm.decision, top.at) && top.file.content.toString('latin1', start, start + 6) === 'revert',
    );
    return top && raising ? { ...top, at: raising } : top;
  }

  /** Via IR, an assignment may have no instruction of its own. A second write at a line that makes just one is the next line's. */
  private writing(write: Site): Activation | undefined {
    const { top, program } = this;
    if (top === undefined || top !== this.latestWrite || !program.isViaIR) return top;
    const { file } = top;
    const assignsOneValue = ({ start, end }: Span): boolean =>
      /^[^=]+=[^=({]+$/.test(file.content.toString('latin1', start, end));
    const statement = file.statementAround(top.at);
    const next =
      statement && assignsOneValue(statement)
        ? file.outline.statements.find(({ previous }) => previous === statement)
        : undefined;
    // The copy of a whole struct looks the same, but then the next line's own code is still to come.
    const coming = program.sites.find(
      (site) => site.pc > write.pc && site.definition === top.definition && site.statement,
    )?.statement;
    return next && assignsOneValue(next) && coming !== next && coming !== statement ? { ...top, at: next } : top;
  }

  private jumpInto(site: Site | undefined): void {
    const { top } = this;
    const { file, definition } = site ?? {};
    const callee = site && file && definition && isSameSpan(site, definition) ? { file, definition } : undefined;
    this.jumps.push({ top, isRoutine: !callee && top !== undefined });
    if (callee && top?.definition !== callee.definition)
      this.top = this.entered(callee) ?? (top && descend(top, [callee]));
  }

  private movedTo(site: Site, callee: Callee): Activation | undefined {
    const isWeak = isPlumbing(site.op) && site.jump !== 'i';
    const running = activationsIn(this.top).find(({ definition }) => definition === callee.definition);
    if (site.statement === undefined) return isWeak && this.top ? undefined : (running ?? this.entered(callee));
    if (this.isBeyondItsDecision(site.statement, callee.file, running)) return undefined;
    // A value is often made again where it is used, under the line that first made it.
    if (isWeak && !running && this.top && callee.definition.isReadOnly) return undefined;
    const mayGoBack = this.program.isViaIR ? isDecisive(site) : !isWeak;
    if (running && !mayGoBack && !isFurtherOn(site, running)) return undefined;
    const activation = running ?? this.entered(callee);
    return activation && { ...activation, at: site };
  }

  /** An arm can be reached only through its decision. */
  private isBeyondItsDecision({ arm }: Statement, file: SourceFile, running: Activation | undefined): boolean {
    if (arm === undefined || (running && contains(arm.decision, running.at))) return false;
    return this.program.jumpsOf(file, arm.decision).length > 0;
  }

  /** The stack with the function on top, if a function that is running can call it. */
  private entered(callee: Callee): Activation | undefined {
    const { graph, top, program } = this;
    const ways = top
      ? activationsIn(top).map((caller) => ({ caller, route: graph.route(caller.definition, callee.definition) }))
      : this.entryNames
          .flatMap((name) => graph.named(name))
          .map((entry) => ({
            caller: descend(undefined, [entry]),
            route: graph.route(entry.definition, callee.definition),
          }));
    const [shortest] = ways
      .flatMap(({ caller, route }) => (route && (route.length > 0 || !top) ? { caller, route } : []))
      .sort((a, b) => a.route.length - b.route.length);
    if (shortest) return descend(shortest.caller, shortest.route);
    // The constructors of bases and the initializers of variables run without being called.
    return program.pattern.isCreation ? descend(undefined, [callee]) : undefined;
  }
}
