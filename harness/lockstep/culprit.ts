/** Names the function at fault in a failing step, which may be one that the step reaches through others. */
import type { InnerCall } from '../../model/core/invariant.ts';
import { flatten } from '../../model/core/messages.ts';
import type { System } from '../../model/core/system.ts';
import { isRelayed, isToSubject, type ObservedCall } from './calls.ts';

function ordersIn<Call extends InnerCall & { readonly inner: readonly Call[] }>(system: System, root: Call): Call[] {
  return flatten(root).filter((call) => call === root || (isRelayed(system, call) && isToSubject(system, call)));
}

/** One call, as each side made it. */
export interface CallPair {
  readonly model: InnerCall;
  readonly bytecode: ObservedCall;
}

/** The first call, however deeply nested, that ends differently on the two sides. */
export function firstWrongOutcome(system: System, { model, bytecode }: CallPair): CallPair | undefined {
  const actual = ordersIn(system, bytecode);
  // A wrong outcome cuts one side short, so calls are paired by their order among those to the same function.
  for (const call of ordersIn(system, model)) {
    const position =
      call === model
        ? actual.indexOf(bytecode)
        : actual.findIndex((other) => other !== bytecode && other.fn === call.fn);
    const [other] = position < 0 ? [] : actual.splice(position, 1);
    if (other !== undefined && other.error !== call.error) return { model: call, bytecode: other };
  }
  return undefined;
}

export const labelOf = (system: System, { fn, to }: InnerCall): string | undefined => fn?.label ?? system.nameOf(to);

export function symptomOf({ model, bytecode }: CallPair): string {
  return `${model.error === undefined ? 'unexpected' : 'missing'} ${(model.error ?? bytecode.error) || 'an empty revert'}`;
}

/** Whether a symptom can be that contract's doing. A token's is the doing of a contract that is not a mere relay. */
function mayCause(system: System, symptom: string, name: string): boolean {
  const [word = ''] = symptom.split(/[. ]/);
  const owner = system.members.get(word) ?? system.probes.get(word)?.member ?? system.ownerOf(symptom);
  const subject = owner?.placement.role?.testedWith;
  return subject ? subject === name : word === 'ether' || !system.member(name).traits.relays;
}

/** The one function of the contract with the symptom that the step ran, if there is just one. */
export function onlySuspect(system: System, bytecode: ObservedCall, symptom: string): string | undefined {
  const calls = ordersIn(system, bytecode).filter(
    (call) => isToSubject(system, call) && call.fn?.view === false && mayCause(system, symptom, call.fn.contract),
  );
  // A call that reverted left no log and changed nothing.
  const lasting = calls.filter(({ error }) => error === undefined);
  const suspects = new Set(
    (lasting.length > 0 && bytecode.error === undefined ? lasting : calls).map((call) => call.fn?.label),
  );
  return suspects.size > 1 ? undefined : ([...suspects][0] ?? labelOf(system, bytecode));
}
