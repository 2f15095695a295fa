/** What some transactions did, with the Solidity stack at which they did it. */
import { keccak256 } from 'ox/Hash';
import type { RawLog } from '../../model/core/coding.ts';
import { remembering } from '../../model/core/remembering.ts';
import { type Address, type Hex, toBytes32 } from '../../model/core/values.ts';
import { toHex } from '../chain/bytes.ts';
import type { Instruction, Tracer } from '../chain/tracer.ts';
import { qualifiedName } from '../source/outline.ts';
import { CodeMatcher } from '../source/patterns.ts';
import type { Program } from '../source/program.ts';
import { OP } from '../source/source-map.ts';
import { CallGraph } from './call-graph.ts';
import { type Activation, activationsIn, CallStack } from './call-stack.ts';
import { excerptOf, type SourceLine } from './place.ts';

/** The innermost function of each contract that is running, the innermost contract first. Code without sources is left out. */
export type Stack = readonly Activation[];

/** Something that was done, and not undone by a revert. */
export type Effect = { readonly stack: Stack; readonly address: Address } & (
  | { readonly action: 'wrote'; readonly key: bigint; readonly value: bigint }
  | { readonly action: 'logged'; readonly log: RawLog }
  | { readonly action: 'called'; readonly value: bigint }
);

/** A call that ran code. A delegate call is one of its own. */
export interface TracedCall {
  readonly address: Address;
  readonly program: Program | undefined;
  selector: Hex | undefined;
  ok: boolean;
  output: Hex;
  /** Where it reverted, or the last statement that it ran. */
  end: Stack;
  /** Each function that it ran, at its start, in order. */
  readonly entered: Map<Activation['definition'], Stack>;
  readonly inner: TracedCall[];
}

interface OpenCall {
  readonly call: TracedCall;
  readonly stack: CallStack | undefined;
  readonly outer: Stack;
  readonly effectsBefore: number;
  lastOp: number;
  awaitsSelector: boolean;
}

/** A contract that loops can recurse a thousand calls deep. */
const MAX_LINES = 24;

const selectorOf = remembering((signature: string) => keccak256(Buffer.from(signature), { as: 'Hex' }).slice(0, 10));

function lineOf({ file, definition, at }: Activation): SourceLine {
  const statement = file.statementAround(at);
  const line = file.lineAt(at.start);
  // Of a function or a compound statement, only the head is shown.
  const end = (statement ?? definition).end;
  const isCompound = !statement || file.outline.statements.some(({ parent }) => parent === statement);
  const brace = isCompound ? file.content.indexOf('{', at.start) : -1;
  const lines = file.lines.slice(line - 1, file.lineAt(brace >= 0 && brace < end ? brace : end - 1));
  return { file: file.path, line, function: qualifiedName(definition), text: excerptOf(lines) };
}

export const linesOf = (stack: Stack): SourceLine[] => stack.flatMap(activationsIn).slice(0, MAX_LINES).map(lineOf);

/** A view function cannot have done it, whatever an optimized map says. */
function acting(top: Activation | undefined): Activation | undefined {
  return activationsIn(top).find(({ definition }) => !definition.isReadOnly) ?? top;
}

const within = (top: Activation | undefined, outer: Stack): Stack => (top ? [top, ...outer] : outer);

export class BytecodeTrail {
  private readonly transactions: TracedCall[] = [];
  private readonly done: Effect[] = [];
  private readonly open: OpenCall[] = [];
  private readonly matcher: CodeMatcher;
  private readonly graphOf = remembering((program: Program) => new CallGraph(program));

  constructor(private readonly programs: readonly Program[]) {
    this.matcher = new CodeMatcher(programs.map(({ pattern }) => pattern));
  }

  readonly tracer: Tracer = (instruction) => {
    const { depth, pc, op } = instruction;
    this.closeDownTo(depth === 0 && pc === 0 ? 0 : depth + 1);
    const frame = this.open[depth] ?? this.begin(instruction);
    const { call, stack, outer } = frame;
    if (frame.awaitsSelector) this.noteSelector(frame, toBytes32(instruction.peek(0)).slice(0, 10) as Hex);
    frame.awaitsSelector = op === OP.CALLDATALOAD && call.selector === undefined && instruction.peek(0) === 0n;
    frame.lastOp = op;
    stack?.step(pc);
    if (stack?.top && !call.entered.has(stack.top.definition))
      for (const one of activationsIn(stack.top).reverse())
        if (!call.entered.has(one.definition))
          call.entered.set(one.definition, within({ ...one, at: one.definition }, outer));
    if (op === OP.SSTORE || op >= OP.LOG0) this.noteEffect(frame, instruction);
  };

  /** The outermost call of each transaction. */
  get calls(): readonly TracedCall[] {
    this.closeDownTo(0);
    return this.transactions;
  }

  get effects(): readonly Effect[] {
    this.closeDownTo(0);
    return this.done;
  }

  private begin({ code, address }: Instruction): OpenCall {
    const program = this.programs[this.matcher.indexOf(code)];
    const caller = this.open.at(-1);
    const call: TracedCall = {
      address,
      program,
      selector: undefined,
      ok: false,
      output: '0x',
      end: [],
      entered: new Map(),
      inner: [],
    };
    (caller?.call.inner ?? this.transactions).push(call);
    const frame = {
      call,
      stack: program && new CallStack(program, this.graphOf(program)),
      outer: within(caller?.stack?.top, caller?.outer ?? []).slice(0, MAX_LINES),
      effectsBefore: this.done.length,
      lastOp: OP.STOP,
      awaitsSelector: false,
    };
    this.open.push(frame);
    return frame;
  }

  private noteSelector({ call, stack }: OpenCall, selector: Hex): void {
    call.selector = selector;
    const fn = stack?.program.artifact.functions.find(({ signature }) => selectorOf(signature) === selector);
    if (stack && fn && !stack.program.pattern.isCreation) stack.entryNames = [fn.signature.replace(/\(.*/, '')];
  }

  private noteEffect({ call, stack: own, outer }: OpenCall, instruction: Instruction): void {
    const { op, address } = instruction;
    const word = (position: number): bigint => instruction.peek(position);
    const data = (): Hex => toHex(instruction.read(Number(word(0)), Number(word(1))));
    const stack = within(acting(own?.top), outer);
    if (op === OP.SSTORE) this.done.push({ action: 'wrote', stack, address, key: word(0), value: word(1) });
    else if (op <= OP.LOG4) {
      const topics = Array.from({ length: op - OP.LOG0 }, (_, i) => toBytes32(word(2 + i)));
      this.done.push({ action: 'logged', stack, address, log: { address, topics, data: data() } });
    } else if (op === OP.CALL || (op === OP.DELEGATECALL && own))
      this.done.push({ action: 'called', stack, address, value: op === OP.CALL ? word(2) : 0n });
    else if (op === OP.RETURN || op === OP.REVERT) call.output = data();
  }

  private closeDownTo(depth: number): void {
    while (this.open.length > depth) {
      const { call, stack, outer, effectsBefore, lastOp } = this.open.pop() as OpenCall;
      call.ok = lastOp === OP.STOP || lastOp === OP.RETURN || lastOp === OP.SELFDESTRUCT;
      call.end = within(call.ok ? (stack?.latest ?? stack?.top) : stack?.reverting, outer);
      if (!call.ok) this.done.length = effectsBefore;
    }
  }
}

/** Where a failure began that the call only passed on. */
export function originOfRevert(call: TracedCall): Stack {
  const last = call.inner.at(-1);
  return last && !last.ok && last.output === call.output ? originOfRevert(last) : call.end;
}
