/** Sums up what is wrong with a step: the function at fault, the symptoms, and what a config would need to accept it. */
import type { System } from '../../model/core/system.ts';
import { describeOutcome } from '../trace/describe.ts';
import { type Difference, entriesForLogs, entryForOutcome, formatEntry } from './accept.ts';
import { type CallCheck, wrongCallIn } from './call-check.ts';
import type { Finding } from './compare.ts';
import { type CallPair, labelOf, onlySuspect, symptomOf } from './culprit.ts';
import type { Divergence, FieldDifference } from './divergence.ts';
import { folded } from './folding.ts';
import type { Breach } from './invariant-check.ts';
import type { StateCheck } from './state-check.ts';

export interface Evidence {
  readonly step: number;
  /** The step's call, or the name of what happened instead. */
  readonly during: CallCheck | string;
  readonly state: StateCheck;
  readonly findings: readonly Finding[];
  readonly breaches: readonly Breach[];
  /** The model has no rule for the step, so the facts that differ from it are just those that changed. */
  readonly isUnpredicted?: boolean;
}

export function suggested(entries: readonly Difference[]): string[] {
  return [...new Set(entries.map((entry) => formatEntry({ ...entry, reason: '…' })))];
}

/** A relay may swallow the revert of a call that it makes, and then the step's own outcome shows nothing. */
function innerOutcome(system: System, { model, bytecode }: CallPair): FieldDifference {
  const { ok, output } = bytecode.frame;
  return {
    field: `inner call to ${labelOf(system, model)}`,
    model: model.error === undefined ? 'succeeds' : `reverts ${model.error || 'without data'}`,
    bytecode: describeOutcome(system, bytecode.fn, { ok, data: output, logs: [] }),
  };
}

export function diagnose({ step, during, state, findings, breaches, isUnpredicted }: Evidence): Divergence | undefined {
  if (findings.length === 0 && state.mismatches.length === 0 && breaches.length === 0) return undefined;
  const { system } = state.expected;
  const call = typeof during === 'string' ? undefined : during;
  const pair = call && wrongCallIn(state.expected, call);
  const wrong = pair?.model.error === pair?.bytecode.error ? undefined : pair;
  const broken = [...new Set(breaches.map(({ id }) => id))];
  const symptoms = [
    ...new Set([...(wrong ? [symptomOf(wrong)] : []), ...findings.map(({ symptom }) => symptom), ...broken]),
  ];
  const entries = pair
    ? entryForOutcome(system, pair)
    : [
        ...(call ? entriesForLogs(system, call.observed, call.receipts) : []),
        ...(isUnpredicted ? [] : state.mismatches).map(({ kind }) => ({ getter: kind })),
        ...breaches.map(({ id, call }) => (call === undefined ? { invariant: id } : { invariant: id, call })),
      ];
  const isSwallowed = wrong && findings[0] && findings[0].field !== 'outcome';
  const differences = [
    ...(isSwallowed ? [innerOutcome(system, wrong)] : []),
    ...findings.map(({ symptom: _symptom, ...difference }) => difference),
  ];
  return {
    step,
    differences: folded(differences, state, wrong !== undefined),
    broken,
    culprit: wrong
      ? labelOf(system, wrong.model)
      : call
        ? onlySuspect(system, call.observed, symptoms[0] ?? '')
        : (during as string),
    symptoms,
    queries: state.mismatches.map(({ kind, args }) => ({ kind, args })),
    isMild:
      call !== undefined && !call.receipts.model.ok && !call.receipts.bytecode.ok && state.mismatches.length === 0,
    accept: suggested(entries),
  };
}
