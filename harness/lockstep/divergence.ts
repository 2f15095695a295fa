/** What a failing step looks like, and when two failures count as the same one. */
import type { Query } from '../../model/core/observation.ts';

/** One field in which the bytecode, the model and the recording do not all agree. */
export interface FieldDifference {
  readonly field: string;
  readonly model: string;
  readonly bytecode: string;
  /** Present if the step has an `expect` that disagrees. */
  readonly recording?: string;
  /** Another getter that differs for the same cause, and stands for this one. */
  readonly sameAs?: string;
  /** It only follows from the wrong outcome that is the first difference. */
  readonly isConsequence?: boolean;
}

export const DEPLOYMENT = 'deployment';
export const UNEXPLAINED_WRITE = 'unexplained write';

export interface Divergence {
  /** The failing step, counted from 1. It is 0 if the world could not be set up. */
  readonly step: number;
  /** For step 0: `deployment`, or the genesis step. */
  readonly during?: string | undefined;
  readonly differences: readonly FieldDifference[];
  /** The IDs of the invariants that do not hold. */
  readonly broken: readonly string[];
  /** The function at fault, where that is clear. It may be one that the step reaches through others. */
  readonly culprit: string | undefined;
  /** The kinds of thing that are wrong, without their values. The first is the most telling. */
  readonly symptoms: readonly string[];
  /** The facts that differ, so that another engine can be asked for just those. */
  readonly queries: readonly Query[];
  /** Both sides refuse the call, only with different errors. Neither has changed, so a sequence can go on. */
  readonly isMild?: boolean;
  /** The entries of a config's `accept` that would let it pass. */
  readonly accept: readonly string[];
  /** Another entry of a config that would. */
  readonly remedy?: string;
}

export function identityOf({ culprit, symptoms }: Divergence): string {
  return `${culprit ?? 'a nested call'}: ${symptoms[0]}`;
}

/** Whether a failure with that identity is this one. Where the culprit is not clear, the symptom has to do. */
export function isKnownAs(identity: string, divergence: Divergence): boolean {
  return divergence.culprit === undefined
    ? identity.endsWith(`: ${divergence.symptoms[0]}`)
    : identity === identityOf(divergence);
}

/** Whether a simpler trace still shows the original's failure, and has not drifted to another bug. */
export function isSameFailure(original: Divergence, candidate: Divergence): boolean {
  const sameCulprit = original.culprit === undefined || candidate.culprit === original.culprit;
  // A call that goes through and breaks an invariant must not shrink to one that only gives another error.
  const isWeaker = candidate.isMild === true && !original.isMild && original.broken.length > 0;
  return sameCulprit && !isWeaker && candidate.symptoms.includes(original.symptoms[0] ?? '');
}
