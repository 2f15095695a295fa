/** A failing step as both sides took it, and the places in it that explain each difference. */
import { encodeLog, selectorOf } from '../../model/core/coding.ts';
import type { Invariant } from '../../model/core/invariant.ts';
import { flatten, type Message } from '../../model/core/messages.ts';
import type { Prediction } from '../../model/core/predict.ts';
import type { System } from '../../model/core/system.ts';
import { toBytes32 } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import type { Execution } from '../chain/chain.ts';
import { type CallFrame, netWrites } from '../chain/recorder.ts';
import type { Slot } from '../chain/slots.ts';
import { observedCall } from '../lockstep/calls.ts';
import { type CallPair, firstWrongOutcome } from '../lockstep/culprit.ts';
import type { FieldDifference, Divergence } from '../lockstep/divergence.ts';
import type { Session } from '../lockstep/session.ts';
import { contrast, type Fact } from '../observe/fact.ts';
import type { Program } from '../source/program.ts';
import type { Span } from '../source/source-map.ts';
import { describeLog } from '../trace/describe.ts';
import { BytecodeTrail, type Effect, linesOf, originOfRevert, type Stack, type TracedCall } from './bytecode-trail.ts';
import type { Grounds } from './claims.ts';
import { cellsRead, type ModelTrail } from './model-trail.ts';
import type { BytecodeAction, ModelAction, Place, SourceLine } from './place.ts';
import { lineOfClaim, lineOfRule, linesOfStack } from './script-lines.ts';

export interface Evidence {
  readonly programs: readonly Program[];
  readonly session: Session;
  readonly bytecode: BytecodeTrail;
  readonly model: ModelTrail;
  /** The one that `model` listened to. Nothing for the deployment, or if the model has no rule for the step. */
  readonly prediction: Prediction | undefined;
  /** Nothing for the deployment, a wait or an upgrade. */
  readonly execution: Execution | undefined;
  /** The facts that the step may have changed. */
  readonly facts: readonly Fact[];
}

export function inBytecode(about: string, action: BytecodeAction, stack: Stack | undefined): Place[] {
  return stack?.length ? [{ about, side: 'bytecode', action, stack: linesOf(stack) }] : [];
}

export function inModel(about: string, action: ModelAction, stack: readonly SourceLine[]): Place[] {
  return stack.length > 0 ? [{ about, side: 'model', action, stack }] : [];
}

/** The first of the named rules that the contract has, as its last extension gives it. */
export function ruleNamed(system: System, contract: string, ...names: string[]): SourceLine[] {
  const rules = system.members.get(contract)?.model.rules.at(-1);
  const name = names.find((one) => rules?.has(one));
  const rule = name && rules?.get(name)?.rule;
  return rule ? [lineOfRule(name, rule) ?? []].flat() : [];
}

export const CREATION_RULES = ['construct', 'initialize'];

const bare = (name: string): string => name.replace(/^_+/, '');

/** The function that goes by the name of the innermost such rule, the project's own if it can, or else the first that the call ran. */
export function functionFor(calls: readonly TracedCall[], rules: readonly SourceLine[] = []): Stack | undefined {
  const inOrder = (call: TracedCall): TracedCall[] => [call, ...call.inner.flatMap(inOrder)];
  const entered = calls.flatMap(inOrder).flatMap((call) => [...call.entered]);
  const named = rules.flatMap((rule) => entered.filter(([{ name }]) => bare(name) === bare(rule.function)));
  return (named.find(([, [top]]) => !top?.file.isDependency) ?? named[0] ?? entered[0])?.[1];
}

/** An immutable is kept in the code, so no write to storage shows where it was set. */
function assignmentOf(getter: TracedCall | undefined): Stack | undefined {
  const [{ file, definition: variable } = {}] = getter?.end ?? [];
  const textOf = ({ start, end }: Span): string => file?.content.toString('latin1', start, end) ?? '';
  if (!file || variable?.kind !== 'variable' || !/\bimmutable\b/.test(textOf(variable))) return undefined;
  const at = file.outline.statements.findLast(
    (one) => one.definition.contract === variable.contract && textOf(one).split(/\s*=/)[0] === variable.name,
  );
  return at && [{ file, definition: at.definition, at, caller: undefined }];
}

export class Scene {
  private readonly world: World;

  constructor(private readonly evidence: Evidence) {
    this.world = evidence.session.world;
  }

  /** For a wrong outcome, just its places, since all else follows from it. Otherwise those of the first log and the first getter. */
  async placesOf({ differences, queries }: Divergence): Promise<Place[]> {
    const [first] = differences;
    if (first && (first.field === 'outcome' || this.wrongCall())) return this.ofOutcome(first.field);
    const log = differences.find(({ field }) => /^log \d+$/.test(field));
    const facts = this.evidence.session.facts.all(queries);
    const [state] = differences.flatMap(({ field }) =>
      [...facts].flatMap((fact) =>
        field === fact.name() || field.startsWith(`${fact.name()}.`) ? { field, fact } : [],
      ),
    );
    const slot = this.evidence.bytecode.effects.findLast(
      (effect) => effect.action === 'wrote' && first?.field.endsWith(` slot ${toBytes32(effect.key)}`),
    );
    return [
      ...(log ? this.ofLog(log) : []),
      ...(state ? await this.ofFact(state.field, state.fact) : []),
      ...(first && slot ? [...inBytecode(first.field, 'wrote', slot.stack), ...this.ruleOfStep(first.field)] : []),
    ];
  }

  async placesOfBreach(
    { id, claim, holds, applies, isGuarantee }: Invariant,
    grounds: Grounds | undefined,
  ): Promise<Place[]> {
    const { bytecode, facts, session } = this.evidence;
    const owner = this.world.system.ownerOf(id)?.address;
    const read = (grounds?.queries ?? []).flatMap(({ kind, args }) =>
      args ? session.facts.get(kind, args) : facts.filter((fact) => fact.kind === kind),
    );
    const writes: Effect[] = [];
    for (const fact of new Set(read)) writes.push(...(await this.writesBehind(fact)));
    const ofOwner = (action: Effect['action']): Effect | undefined =>
      bytecode.effects.findLast((one) => one.action === action && one.address === owner);
    const call = grounds?.looksAtCalls ? ofOwner('called') : undefined;
    // A predicate stops at the clause that fails, so what it read last is nearest to the fault.
    const write = writes.at(-1) ?? (isGuarantee && !call ? ofOwner('wrote') : undefined);
    // A token's write has the place of the call to it.
    const effects = [call, write].filter(
      (effect, i): effect is Effect => effect !== undefined && (i === 0 || effect.stack[0]?.at !== call?.stack[0]?.at),
    );
    const [root] = bytecode.calls;
    const places =
      effects.length > 0
        ? effects.flatMap(({ action, stack }) => inBytecode(id, action, stack))
        : root?.ok === false
          ? inBytecode(id, 'reverted', originOfRevert(root))
          : inBytecode(id, 'ran', functionFor(bytecode.calls));
    return [...places, ...inModel(id, 'claim', [lineOfClaim(id, claim, [holds, applies]) ?? []].flat())];
  }

  private wrongCall(): CallPair | undefined {
    const { prediction, execution } = this.evidence;
    const { system } = this.world;
    const [model, frame] = [prediction?.message, execution?.calls[0]];
    return model && frame && firstWrongOutcome(system, { model, bytecode: observedCall(system, frame) });
  }

  private ofOutcome(about: string): Place[] {
    const { prediction, execution, model, bytecode } = this.evidence;
    const pair = this.wrongCall();
    const message = (pair?.model as Message | undefined) ?? prediction?.message;
    const { to, data, ok, output } = pair?.bytecode.frame ?? (execution?.calls[0] as CallFrame);
    const call =
      bytecode.calls
        .flatMap((root) => flatten(root))
        .find(
          (one) =>
            one.program &&
            one.address === to &&
            one.ok === ok &&
            one.output === output &&
            (one.selector ?? '0x').startsWith(selectorOf(data)),
        ) ?? bytecode.calls[0];
    const refusal = message?.error === undefined ? [] : linesOfStack(model.reverts.get(message) ?? '');
    const rule = refusal.length > 0 ? inModel(about, 'reverts', refusal) : this.ruleOf(about, message);
    if (call === undefined) return rule;
    if (!ok) return [...inBytecode(about, 'reverted', originOfRevert(call)), ...rule];
    if (message?.error === undefined) return [...inBytecode(about, 'returned', call.end), ...rule];
    return [...inBytecode(about, 'no check', functionFor([call], refusal)), ...rule];
  }

  private ofLog({ field: about, model: expected, bytecode: actual }: FieldDifference): Place[] {
    const { prediction, model, bytecode } = this.evidence;
    const { system } = this.world;
    const predicted = (prediction?.outcome.ok ? prediction.outcome.logs : []).map((log) => ({
      text: describeLog(system, encodeLog(log.event.address, log.event, log.args)),
      stack: model.logs.get(log) ?? '',
    }));
    const logged = bytecode.effects.flatMap((effect) =>
      effect.action === 'logged' ? { text: describeLog(system, effect.log), stack: effect.stack } : [],
    );
    const position = Number(about.replace(/\D/g, '')) - 1;
    const [rules, lines] = [predicted.slice(position), logged.slice(position)];
    const [rule, line] = [rules.find(({ text }) => text === expected), lines.find(({ text }) => text === actual)];
    // Where one side has a log more, the next log stands opposite it, and is not at fault.
    const isMissing =
      !line || (rules.some(({ text }) => text === actual) && !lines.some(({ text }) => text === expected));
    const isExtra =
      !rule || (lines.some(({ text }) => text === expected) && !rules.some(({ text }) => text === actual));
    const logs = linesOfStack(rule?.stack ?? '');
    return [
      ...(isMissing
        ? inBytecode(about, 'no log', functionFor(bytecode.calls, logs))
        : inBytecode(about, 'logged', line.stack)),
      ...(isExtra ? this.ruleOfStep(about) : inModel(about, 'logs', logs)),
    ];
  }

  /** The fault may be in the write or in the getter, so both are given. */
  private async ofFact(about: string, fact: Fact): Promise<Place[]> {
    const { bytecode, model, session, programs, execution } = this.evidence;
    const { system } = this.world;
    const cells = cellsRead(fact, this.world);
    const writes = linesOfStack(model.writes.findLast(({ cell }) => cells.has(cell))?.stack ?? '');
    const payment = bytecode.effects.findLast((effect) => effect.action === 'called' && effect.value > 0n);
    const effect = fact.kind === 'ether' ? payment : (await this.writesBehind(fact, about)).at(-1);
    const fn = system.functions.get(fact.kind);
    const reading = new BytecodeTrail(programs);
    if (fn) await session.chain.tracing(reading.tracer, () => fact.read(session.chain));
    const getter = reading.calls.flatMap((root) => flatten(root)).findLast(({ program }) => program);

    const isStepsDoing = effect !== undefined || writes.length > 0 || fn === undefined;
    const rules = [
      inModel(about, 'writes', writes),
      isStepsDoing && execution ? this.ruleOfStep(about) : [],
      inModel(about, 'rule', fn ? ruleNamed(system, fn.contract, fn.name) : []),
    ];
    return [
      ...(effect ? inBytecode(about, effect.action, effect.stack) : []),
      ...(!effect && isStepsDoing
        ? inBytecode(about, fn || writes[0] ? 'no write' : 'ran', functionFor(bytecode.calls, writes))
        : []),
      ...inBytecode(about, 'wrote', assignmentOf(getter)),
      ...inBytecode(about, 'read', getter && (getter.ok ? getter.end : originOfRevert(getter))),
      ...(rules.find(({ length }) => length > 0) ?? []),
    ];
  }

  /** The last write to each slot without which the fact, or that field of it, would read differently. */
  private async writesBehind(fact: Fact, field?: string): Promise<Effect[]> {
    const { session, bytecode, execution } = this.evidence;
    const changes = netWrites(execution?.writes ?? []);
    // A step that the model has no rule for has been taken back by now.
    const after = new Map<Slot, bigint>(changes.map(({ slot, next }) => [slot, next]));
    const { answer, slots } = await fact.read(session.chain, after);
    const behind: Effect[] = [];
    for (const slot of slots) {
      const write = bytecode.effects.findLast(
        (one) => one.action === 'wrote' && one.address === slot.address && one.key === slot.key,
      );
      const previous = execution ? changes.find((change) => change.slot === slot)?.previous : 0n;
      if (write === undefined || write.stack.length === 0 || previous === undefined) continue;
      const without = await fact.read(session.chain, new Map(after).set(slot, previous));
      const rows = contrast(fact, [answer.text, without.answer.text]);
      if (rows.some((row) => field === undefined || row.field === field || row.field === fact.name()))
        behind.push(write);
    }
    return bytecode.effects.filter((effect) => behind.includes(effect));
  }

  private ruleOf(about: string, message: Message | undefined): Place[] {
    const { system } = this.world;
    const contract = message && system.at(message.to)?.name;
    return inModel(about, 'rule', contract ? ruleNamed(system, contract, message.fn?.name ?? 'receive') : []);
  }

  /** Of a step that goes through others, the rule of the innermost call to a tested contract that changes something. */
  private ruleOfStep(about: string): Place[] {
    const root = this.evidence.prediction?.message;
    const isTested = ({ to, fn, error }: Message): boolean =>
      this.world.system.at(to)?.isSubject === true && fn?.view === false && error === undefined;
    const messages = root ? [...flatten(root).filter(isTested), root] : [];
    return messages.flatMap((message) => this.ruleOf(about, message)).slice(0, 1);
  }
}
