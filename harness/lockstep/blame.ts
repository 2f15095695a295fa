/** Names the function at fault in a failing step, which may be one that the step reaches through others. */
import type { InnerCall } from '../../model/invariants/invariant.ts';
import { contractAt, contracts } from '../../model/names.ts';
import { flatten, isRelayed, isToSubject } from './calls.ts';

function ordersIn(root: InnerCall): InnerCall[] {
  return flatten(root).filter((call) => call === root || (isRelayed(call) && isToSubject(call)));
}

const outcomeName = (error: string | undefined): string =>
  error === undefined ? 'success' : error || 'an empty revert';

/** The first call, however deeply nested, that ends differently on the two sides. */
export function firstWrongOutcome(
  model: InnerCall,
  bytecode: InnerCall,
): { culprit: string | undefined; symptom: string } | undefined {
  const actual = ordersIn(bytecode);
  const expected = ordersIn(model);
  // A wrong outcome cuts one side short, so calls are paired by their order among those to the same function.
  for (const call of expected) {
    const position =
      call === model
        ? actual.indexOf(bytecode)
        : actual.findIndex((other) => other !== bytecode && other.fn === call.fn);
    const [other] = position < 0 ? [] : actual.splice(position, 1);
    if (other === undefined || other.error === call.error) continue;
    const symptom =
      call.error === undefined ? `unexpected ${outcomeName(other.error)}` : `missing ${outcomeName(call.error)}`;
    return { culprit: call.fn?.label ?? contractAt(call.to), symptom };
  }
  return undefined;
}

/** The one function of the contract with the symptom that the step ran, if there is just one. */
export function onlySuspect(bytecode: InnerCall, symptom: string): string | undefined {
  const contract = /^(timelock|ether|TL-)/.test(symptom) ? contracts.timelock : contracts.escrow;
  const calls = ordersIn(bytecode).filter((call) => call.to === contract && call.fn?.view === false);
  // A call that reverted left no log and changed nothing.
  const lasting = calls.filter(({ error }) => error === undefined);
  const suspects = new Set(
    (lasting.length > 0 && bytecode.error === undefined ? lasting : calls).map((call) => call.fn?.label),
  );
  if (suspects.size > 1) return undefined;
  return [...suspects][0] ?? bytecode.fn?.label ?? contractAt(bytecode.to);
}
