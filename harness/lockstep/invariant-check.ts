/** Evaluates the invariants on what the bytecode did in a step, and in the calls nested in it. */
import { decodeAnswer } from '../../model/core/coding.ts';
import { wellFormedArgumentsIn } from '../../model/core/encoding.ts';
import type { Guarantee } from '../../model/core/guarantee.ts';
import { type Action, type Invariant, isAbout } from '../../model/core/invariant.ts';
import type { Member } from '../../model/core/member.ts';
import type { Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import { isReady, type World } from '../../model/core/world.ts';
import { InputError } from '../errors.ts';
import { NotReadYet, Unreadable } from '../observe/snapshot.ts';
import { isRelayed, isToSubject, type ObservedCall } from './calls.ts';
import { effectsOn, type Evidence } from './effects.ts';
import type { StateCheck } from './state-check.ts';
import { count, type Counts } from './tally.ts';

/** One step, as it happened on the chain. */
export interface CheckedStep {
  readonly call: ObservedCall;
  readonly args: readonly Value[];
  readonly state: StateCheck;
  /** The model's state before it. */
  readonly before: World;
  /** Whether it ended as the model says, but not as the model would say without the user's extensions. */
  followsExtension(): boolean;
}

export interface Breach {
  readonly id: string;
  /** The function whose call broke it. */
  readonly call: string | undefined;
}

interface Listed {
  readonly invariant: Invariant;
  readonly owner: Member | undefined;
}

export class InvariantCheck {
  private readonly notes = new Map<string, unknown>();
  private readonly byFunction = new Map<string | undefined, readonly Listed[]>();

  constructor(
    private readonly invariants: readonly Invariant[],
    private readonly setup: Setup,
  ) {}

  forgetHistory(): void {
    this.notes.clear();
  }

  /** @param evaluated Where to count evaluations. Without it, nothing is evaluated, and only the history is kept. */
  async review(step: CheckedStep, evaluated: Counts | undefined): Promise<Breach[]> {
    const { before, state } = step;
    const { system } = before;
    const breaches: Breach[] = [];
    for (const action of this.actionsIn(step, step.call, true, [])) {
      for (const { invariant, owner } of evaluated ? this.about(system, action) : []) {
        // Until it is initialized, a contract's getters are not specified.
        if (owner && !isReady(before, owner) && !isToSubject(system, step.call)) continue;
        let verdict = attempt(invariant, action);
        while (verdict instanceof NotReadYet) {
          if (!(await state.supply(verdict))) return breaches;
          verdict = attempt(invariant, action);
        }
        // An inherited claim that a call succeeds cannot know the reasons that an extension adds for refusing it.
        if (verdict === false && !action.ok && isInherited(system, invariant) && step.followsExtension()) continue;
        if (verdict !== undefined && evaluated) count(evaluated, invariant.id);
        if (verdict === false) breaches.push({ id: invariant.id, call: action.fn?.label });
      }
      for (const [, { remember }] of system.observations) {
        for (
          let result;
          remember && (result = interruptible(() => remember(action, this.notes))) instanceof NotReadYet;
        )
          if (!(await state.supply(result))) return breaches;
      }
    }
    return breaches;
  }

  /**
   * For a step that the model has no rule for. It may have paused a contract or changed its terms, so no claim about a
   * modelled function is evaluated, nor one that needs a getter which no longer answers.
   * @returns the IDs of the invariants and guarantees that it breaks.
   */
  async reviewUnpredicted(
    call: ObservedCall,
    args: readonly Value[],
    evidence: Evidence,
    replacesCode: boolean,
    evaluated: Counts,
  ): Promise<string[]> {
    const { state } = evidence;
    const { system } = state.expected;
    const step = { call, args, state, before: state.expected, followsExtension: () => false };
    const action = this.actionsIn(step, call, true, []).at(-1) as Action;
    const { fn } = action;
    const broken: string[] = [];
    for (const invariant of this.invariants) {
      const { id, on, isGuarantee, isAboutCode } = invariant as Guarantee;
      if (replacesCode ? !isAboutCode : on && !(fn?.status === 'unmodelled' && isAbout(invariant, fn.label))) continue;
      const owner = system.ownerOf(id);
      if (owner && !isReady(state.expected, owner)) continue;
      const judged = isGuarantee && owner ? effectsOn(owner, action, evidence) : action;
      if (judged === undefined) continue;
      let verdict = evaluate(invariant, judged);
      while (verdict instanceof NotReadYet) {
        if (!(await state.supply(verdict))) return broken;
        verdict = evaluate(invariant, judged);
      }
      if (typeof verdict === 'boolean') count(evaluated, id);
      if (verdict === false) broken.push(id);
    }
    return broken;
  }

  private about(system: System, { fn }: Action): readonly Listed[] {
    let listed = this.byFunction.get(fn?.label);
    if (listed === undefined) {
      listed = this.invariants
        .filter((invariant) => !invariant.isGuarantee && isAbout(invariant, fn?.label))
        .map((invariant) => ({ invariant, owner: system.ownerOf(invariant.id) }));
      this.byFunction.set(fn?.label, listed);
    }
    return listed;
  }

  /** In the order in which they end. Calls made while an atomic contract is at work are left out. */
  private actionsIn(step: CheckedStep, call: ObservedCall, lasts: boolean, actions: Action[]): Action[] {
    const {
      state,
      before: { system },
    } = step;
    const { from, to, error, inner, frame } = call;
    if (!system.at(to)?.traits.atomic) for (const next of inner) this.actionsIn(step, next, lasts && frame.ok, actions);
    const isNestedAction = call !== step.call && isRelayed(system, call) && call.fn?.view === false;
    if (!isNestedAction && call !== step.call) return actions;
    // A step that gives raw calldata to a bare name has no arguments of its own.
    const isRaw = isNestedAction || step.args.length === 0;
    const args = call.fn && isRaw ? wellFormedArgumentsIn(call.fn, frame.data) : step.args;
    // Malformed calldata is no call of the function, so only what is claimed of any call applies.
    const fn = args && call.fn;
    const action = {
      from,
      to,
      fn,
      error,
      inner,
      args: args ?? [],
      value: frame.value,
      ok: frame.ok,
      answer: fn && frame.ok ? decodeAnswer(fn, frame.output) : undefined,
      before: state.snapshotAt(frame.start).observed,
      after: state.snapshotAt(frame.end).observed,
      setup: this.setup,
      lasts,
    };
    const context = {
      world: state.expected,
      notes: this.notes,
      touched: () => state.touched(call === step.call ? undefined : frame),
    };
    for (const [, observation] of system.observations) Object.assign(action, observation.details?.(context));
    actions.push(action as unknown as Action);
    return actions;
  }
}

function isInherited(system: System, invariant: Invariant): boolean {
  const { model } = system.ownerOf(invariant.id) ?? {};
  const own = model?.extensions.flatMap(({ invariants = [] }) => invariants);
  return model !== undefined && model.invariants.includes(invariant) && !own?.includes(invariant);
}

function interruptible<T>(read: () => T): T | NotReadYet | Unreadable {
  try {
    const result = read();
    return NotReadYet.take() ?? result;
  } catch (thrown) {
    const interruption = NotReadYet.take();
    if (interruption) return interruption;
    if (thrown instanceof Unreadable) return thrown;
    throw thrown;
  }
}

/** Whether the invariant holds, or nothing if it does not apply. */
function evaluate(invariant: Invariant, action: Action): boolean | undefined | NotReadYet | Unreadable {
  return interruptible(() =>
    answerOf(invariant, 'applies', action) ? answerOf(invariant, 'holds', action) : undefined,
  );
}

/** As `evaluate`, but a getter that does not answer breaks the invariant. */
function attempt(invariant: Invariant, action: Action): boolean | undefined | NotReadYet {
  const verdict = evaluate(invariant, action);
  if (!(verdict instanceof Unreadable)) return verdict;
  // An extension may turn a probe away. Whether it rightly did is settled when the state is compared.
  return verdict.fact.rehearse ? undefined : false;
}

/** A user's predicate that forgets to return, or is async, must not pass for one that was checked. */
function answerOf(invariant: Invariant, predicate: 'applies' | 'holds', action: Action): boolean {
  const answer: unknown = invariant[predicate](action);
  if (typeof answer === 'boolean') return answer;
  throw new InputError(`invariant ${invariant.id}: ${predicate}() must return true or false, not ${String(answer)}`);
}
