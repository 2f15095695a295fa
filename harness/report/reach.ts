/** What a command did not cover, so that a pass says what it is worth. */
import { functions, functionsOf } from '../../model/abi/catalog.ts';
import type { FunctionLabel } from '../../model/contracts/index.ts';
import { reverts } from '../../model/outcomes.ts';
import type { Build, Subject } from '../build/build.ts';
import { EMPTY_REVERT, SUCCESS, type Tally } from '../lockstep/tally.ts';
import { variantOf } from '../lockstep/target.ts';

export function unreachedOutcomes(
  { outcomes }: Tally,
  build: Build,
  subjects: readonly Subject[],
): Record<string, string[]> {
  const variant = variantOf(build);
  const unreached: Record<string, string[]> = {};
  for (const { contract, label, name, signature } of functions) {
    const isAbsent = contract === 'timelock' && variant.lacks.includes(signature);
    if (!subjects.some((subject) => subject === contract) || isAbsent) continue;
    const errors = (reverts[label as FunctionLabel] ?? []).map((error) =>
      error === 'FailedCall' ? variant.failedCall : error || EMPTY_REVERT,
    );
    const possible =
      name === 'initialize' && variant.constructed.includes(contract) ? [EMPTY_REVERT] : [SUCCESS, ...errors];
    const missing = possible.filter((outcome) => outcomes[label]?.[outcome] === undefined);
    if (missing.length > 0) unreached[label] = missing;
  }
  return unreached;
}

export function neverCalled({ outcomes }: Tally, build: Build, subjects: readonly Subject[]): string[] {
  return subjects.flatMap((subject) =>
    build[subject].functions
      .filter(
        ({ signature, view }) => !view && outcomes[functionsOf[subject].get(signature)?.label ?? ''] === undefined,
      )
      .map(({ signature }) => `${subject}.${signature}`),
  );
}
