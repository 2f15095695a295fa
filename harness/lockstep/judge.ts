/** Evaluates the invariants on what the bytecode did in a step, and in the calls nested in it. */
import { decodeAnswer, decodeCall } from '../../model/abi/coding.ts';
import { type Action, type Invariant, isAbout, type Scheduling } from '../../model/invariants/invariant.ts';
import { contracts } from '../../model/names.ts';
import { operationId } from '../../model/operations.ts';
import type { Setup } from '../../model/steps.ts';
import type { Bytes32, Value } from '../../model/values.ts';
import { InputError } from '../errors.ts';
import { NotReadYet, Unreadable } from '../observe/moment.ts';
import { isRelayed, type ObservedCall } from './calls.ts';
import type { StateCheck } from './state-check.ts';
import { count, type Counts } from './tally.ts';

/** One step, as it happened on the chain. */
export interface Scene {
  readonly call: ObservedCall;
  readonly args: readonly Value[];
  readonly state: StateCheck;
}

const UNREADABLE = Symbol('unreadable');

export class Judge {
  private readonly schedulings = new Map<Bytes32, Scheduling>();
  private readonly byFunction = new Map<string | undefined, readonly Invariant[]>();

  constructor(
    private readonly invariants: readonly Invariant[],
    private readonly setup: Setup,
  ) {}

  forgetHistory(): void {
    this.schedulings.clear();
  }

  /**
   * @param evaluated Where to count evaluations. Without it, nothing is evaluated, and only the history is kept.
   * @returns the IDs of the broken invariants.
   */
  async review(scene: Scene, evaluated: Counts | undefined): Promise<string[]> {
    const broken: string[] = [];
    for (const action of this.actionsIn(scene, scene.call, true, [])) {
      for (const invariant of evaluated ? this.about(action) : []) {
        let verdict = attempt(invariant, action);
        while (verdict instanceof NotReadYet) {
          if (!(await scene.state.supply(verdict))) return broken;
          verdict = attempt(invariant, action);
        }
        if (verdict !== undefined && evaluated) count(evaluated, invariant.id);
        if (verdict === false && !broken.includes(invariant.id)) broken.push(invariant.id);
      }
      if (action.ok && action.lasts && action.fn?.label.startsWith('timelock.schedule'))
        await this.remember(scene, action);
    }
    return broken;
  }

  private async remember(scene: Scene, { args, before }: Action): Promise<void> {
    const read = (): bigint | undefined => before.tryView('timelock.getMinDelay');
    let minDelay = interruptible(read);
    while (minDelay instanceof NotReadYet) {
      if (!(await scene.state.supply(minDelay))) return;
      minDelay = interruptible(read);
    }
    if (typeof minDelay === 'bigint') this.schedulings.set(operationId(args), { time: before.timestamp, minDelay });
  }

  private about({ fn }: Action): readonly Invariant[] {
    let invariants = this.byFunction.get(fn?.label);
    if (invariants === undefined) {
      invariants = this.invariants.filter((invariant) => isAbout(invariant, fn?.label));
      this.byFunction.set(fn?.label, invariants);
    }
    return invariants;
  }

  /** In the order in which they end. Calls made while the escrow is at work see its books half written, so they are left out. */
  private actionsIn(scene: Scene, call: ObservedCall, lasts: boolean, actions: Action[]): Action[] {
    const { from, to, fn, error, inner, frame } = call;
    if (to !== contracts.escrow) for (const next of inner) this.actionsIn(scene, next, lasts && frame.ok, actions);
    const isNestedAction = call !== scene.call && isRelayed(call) && fn?.view === false;
    const args = isNestedAction ? decodeCall(fn, frame.data) : call === scene.call ? scene.args : undefined;
    if (args === undefined) return actions;
    actions.push({
      from,
      to,
      fn,
      error,
      inner,
      args,
      value: frame.value,
      ok: frame.ok,
      answer: fn && frame.ok ? decodeAnswer(fn, frame.output) : undefined,
      before: scene.state.momentAt(frame.start),
      after: scene.state.momentAt(frame.end),
      assets: scene.state.assets(call === scene.call ? undefined : frame),
      setup: this.setup,
      lasts,
      lastScheduling: (id) => this.schedulings.get(id),
    });
    return actions;
  }
}

function interruptible<T>(read: () => T): T | NotReadYet | typeof UNREADABLE {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof NotReadYet) return thrown;
    if (thrown instanceof Unreadable) return UNREADABLE;
    throw thrown;
  }
}

/** Whether the invariant holds, or nothing if it does not apply. */
function attempt(invariant: Invariant, action: Action): boolean | undefined | NotReadYet {
  const verdict = interruptible(() =>
    answerOf(invariant, 'applies', action) ? answerOf(invariant, 'holds', action) : undefined,
  );
  return verdict === UNREADABLE ? false : verdict;
}

/** A user's predicate that forgets to return, or is async, must not pass for one that was checked. */
function answerOf(invariant: Invariant, predicate: 'applies' | 'holds', action: Action): boolean {
  const answer: unknown = invariant[predicate](action);
  if (typeof answer === 'boolean') return answer;
  throw new InputError(`invariant ${invariant.id}: ${predicate}() must return true or false, not ${String(answer)}`);
}
