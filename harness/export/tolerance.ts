/** Where a step may differ from the model: as the config accepts, and in the logs that forge wrongly records. */
import { BUILT_IN_ERRORS, parseEntry } from '../../model/core/abi.ts';
import { decodeCall, encodeCall } from '../../model/core/coding.ts';
import type { InnerCall } from '../../model/core/invariant.ts';
import { flatten, type Log, type Message } from '../../model/core/messages.ts';
import type { Prediction } from '../../model/core/predict.ts';
import type { Call } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { type Address, type Hex, ZERO_BYTES32 } from '../../model/core/values.ts';
import type { Acceptance, AcceptedCall } from '../lockstep/accept.ts';
import { observedCall } from '../lockstep/calls.ts';
import { labelOf } from '../lockstep/culprit.ts';
import type { StepResult } from '../lockstep/session.ts';

export interface IgnoredLogs {
  readonly kind: 'Extra' | 'Missing' | 'Changed';
  readonly emitter: Address;
  /** The first topics of the events that are meant. Empty for all. */
  readonly topics: readonly Hex[];
  readonly reason: string;
}

export interface AcceptedOutcome {
  /** How the revert data starts. Nothing if it is success that is accepted. */
  readonly revertData: Hex | undefined;
  readonly reason: string;
}

type MadeCall = InnerCall & AcceptedCall;
interface Tree extends InnerCall {
  readonly inner: readonly Tree[];
}

function eventsNamed(system: System, name: string, to: Address): Pick<IgnoredLogs, 'emitter' | 'topics'> {
  const dot = name.lastIndexOf('.');
  const [owner, event] = [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
  const emitter = owner === '' ? to : (system.addresses.get(owner) ?? (owner as Address));
  if (event === 'anonymous') return { emitter, topics: [ZERO_BYTES32] };
  if (event.startsWith('0x')) return { emitter, topics: [event as Hex] };
  const events = system.at(emitter)?.allEvents.filter((one) => one.name === event) ?? [];
  return { emitter, topics: events.map(({ selector }) => selector) };
}

/** The starts of the revert data that goes by the name. */
function revertDataNamed(system: System, name: string): Hex[] {
  if (name === '' || name.startsWith('0x')) return [(name || '0x') as Hex];
  const message = /^Error\("([^]*)"\)$/.exec(name)?.[1];
  if (message !== undefined) return [encodeCall(parseEntry(BUILT_IN_ERRORS[0]), [message])];
  return [...new Set([...system.errors.values()].filter((one) => one.name === name).map(({ selector }) => selector))];
}

/** The calls that reverted without their caller doing so. */
function caughtIn(call: Tree): Tree[] {
  return call.error === undefined ? call.inner.flatMap(caughtIn) : [call];
}

export class Tolerance {
  private readonly system: System;
  private readonly calls: readonly MadeCall[];
  private readonly caught: readonly Tree[];

  /** @param result How the step went on the given build, if it was taken there. */
  constructor(
    private readonly accept: readonly Acceptance[],
    step: Call,
    private readonly prediction: Prediction,
    result: StepResult | undefined,
  ) {
    const system = (this.system = prediction.world.system);
    const predicted = prediction.message as Message;
    const frame = result?.execution?.calls[0];
    const observed = frame?.ok ? observedCall(system, frame) : undefined;
    const seen = (observed ? flatten(observed) : []).map((call) => ({
      ...call,
      args: (call.fn && decodeCall(call.fn, call.frame.data)) ?? [],
      value: call.frame.value,
    }));
    // The model keeps no record of the ether that an inner call carries.
    const unseen = flatten(predicted)
      .filter((call) => call === predicted || !seen.some(({ to, fn }) => to === call.to && fn === call.fn))
      .map((call) => ({ ...call, value: call === predicted ? step.value : 0n }));
    this.calls = [...unseen, ...seen];
    this.caught = [predicted, ...(observed ? [observed] : [])].flatMap((root) => root.inner.flatMap(caughtIn));
  }

  /** Whether some build could have the step taken back. */
  get mayBeTakenBack(): boolean {
    return this.accept.some(
      (entry) => ('error' in entry || 'missingError' in entry) && this.calls.some((call) => this.isAbout(entry, call)),
    );
  }

  /** The accepted ways for the step's own call to end. */
  get outcomes(): AcceptedOutcome[] {
    const { outcome } = this.prediction;
    const error = outcome.ok ? undefined : outcome.error;
    return this.accept.flatMap((entry): AcceptedOutcome[] => {
      const { reason } = entry;
      if ('error' in entry && this.isAbout(entry, this.calls[0] as MadeCall))
        return revertDataNamed(this.system, entry.error).map((revertData) => ({ revertData, reason }));
      const isMissing = 'missingError' in entry && entry.missingError === error;
      return isMissing && this.isAbout(entry, this.calls[0] as MadeCall) ? [{ revertData: undefined, reason }] : [];
    });
  }

  get acceptedLogs(): IgnoredLogs[] {
    return this.accept.flatMap((entry): IgnoredLogs[] => {
      if ('event' in entry) return this.ignoring(entry, 'Extra', entry.event);
      if ('missingEvent' in entry) return this.ignoring(entry, 'Missing', entry.missingEvent);
      return 'changedEvent' in entry ? this.ignoring(entry, 'Changed', entry.changedEvent) : [];
    });
  }

  /** Whether a relay says with this log that a call reverted. What that call logged comes just before. */
  isFailureReport({ event, args }: Log): boolean {
    return args[0] === false && this.isRelay(event.address) && this.caught.some(({ from }) => from === event.address);
  }

  /** The contracts that may have logged in a call that reverted, where no report says when. */
  get undoneEmitters(): Address[] {
    const { outcome } = this.prediction;
    const reports = outcome.ok ? outcome.logs.filter((log) => this.isFailureReport(log)) : [];
    const unreported = this.caught.filter(({ from }) => !reports.some(({ event }) => event.address === from));
    return [...new Set(unreported.flatMap((call) => flatten(call).flatMap(({ to, fn }) => (fn?.view ? [] : [to]))))];
  }

  private isRelay(address: Address): boolean {
    return this.system.at(address)?.traits.relays === true;
  }

  private ignoring(entry: Acceptance, kind: IgnoredLogs['kind'], name: string): IgnoredLogs[] {
    const call = this.calls.find((one) => one.error === undefined && this.isAbout(entry, one));
    const events = call && eventsNamed(this.system, name, call.to);
    return events && events.topics.length > 0 ? [{ kind, ...events, reason: entry.reason }] : [];
  }

  private isAbout(entry: Acceptance, call: MadeCall): boolean {
    const { from, args, value } = call;
    if (!('call' in entry) || entry.call !== labelOf(this.system, call)) return false;
    return !('when' in entry) || entry.when === undefined || entry.when({ from, args, value }) === true;
  }
}
