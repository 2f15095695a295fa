// @ts-nocheck
/** The failures that an exported test would not show. */
import { InputError } from '../errors.ts';
import { DEPLOYMENT, type Difference, type Divergence, identityOf } from '../lockstep/divergence.ts';
import { UNEXPLAINED_WRITE } from '../lockstep/session.ts';
import type { Trace } from '../trace/trace.ts';

/** What the test checks of a deployment, besides the state. */
const CHECKED_AT_DEPLOYMENT = /^\w+ (deployment|(upgrade )?implementation's initialize)$/;

const isHaltForEmptyRevert = ({ model, bytecode }: Difference): boolean =>
  model === 'reverts without data' && bytecode.startsWith('halts');

/** The test cannot tell a log just before the puppet's report of a failed call from one that the call took back. */
const isLogBeforeFailureReport = ({ field, model, bytecode }: Difference): boolean =>
  field.startsWith('log ') &&
  model.startsWith('puppet.Result(reverts') &&
  bytecode !== 'none' &&
  !bytecode.startsWith('puppet.Result(');

function blindSpotOf(divergence: Divergence): string | undefined {
  const { during, queries, differences, broken, symptoms } = divergence;
  if (queries.length > 0) return undefined;
  if (during === DEPLOYMENT && !symptoms.some((symptom) => CHECKED_AT_DEPLOYMENT.test(symptom)))
    return `it fails a check of the deployment that the test does not make (${identityOf(divergence)})`;
  const differing = differences.filter(({ model, bytecode }) => model !== bytecode);
  if (differing[0] && isLogBeforeFailureReport(differing[0]))
    return 'an extra log comes just before a call that reverts, and forge also records the logs of such a call';
  if (differing.some((difference) => !isHaltForEmptyRevert(difference))) return undefined;
  if (differing.length > 0) return 'the call halts where the model reverts without data, which look the same in forge';
  const cause = differences.length > 0 ? 'its "expect" disagrees with both' : `it breaks ${broken.join(', ')} on both`;
  return `the model and the bytecode agree, and ${cause}`;
}

/** For a trace on which the bytecode agrees with the model: the check that it was saved for failing, if any. */
function otherCheckOf({ invariants, title }: Trace): string | undefined {
  if (invariants) return `it was saved for breaking an invariant of your own (${invariants.join(', ')})`;
  return title?.endsWith(UNEXPLAINED_WRITE) ? 'it was saved for a write that only --strict-writes sees' : undefined;
}

/** The test compares the bytecode with the model, so it would pass a trace that fails for any other reason. */
export function requireReproducible(
  file: string,
  trace: Trace,
  divergence: Divergence | undefined,
  atStart: readonly Divergence[],
): void {
  const obstacle = atStart.find((finding) => finding !== divergence && finding.during !== DEPLOYMENT);
  const cause =
    obstacle && divergence?.during !== DEPLOYMENT
      ? `the test would stop sooner, at another failure (${identityOf(obstacle)})`
      : divergence
        ? blindSpotOf(divergence)
        : otherCheckOf(trace);
  if (cause === undefined) return;
  const place = divergence?.step ? `${file}: step ${divergence.step}` : file;
  throw new InputError(`${place}: ${cause}. An exported test cannot show that, so keep the trace and replay it.`);
}
