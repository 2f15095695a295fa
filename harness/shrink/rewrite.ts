/** Changes the calls in a trace, however deeply they are nested in payloads, and keeps operation ids in step. */
import { type AbiFunction, functionsByLabel, known, type Parameter } from '../../model/abi/catalog.ts';
import { encodeCall } from '../../model/abi/coding.ts';
import { operationId } from '../../model/operations.ts';
import { functionOf, isCall, type Step } from '../../model/steps.ts';
import type { Hex, Value } from '../../model/values.ts';
import { recognizeCall } from '../trace/spelling.ts';

export interface Invocation {
  readonly fn: AbiFunction;
  readonly args: readonly Value[];
}

export type Transform = (invocation: Invocation) => Invocation;
export type Leaf = Exclude<Value, readonly Value[]>;

export function isAboutOperation({ label }: AbiFunction): boolean {
  return /^timelock\.(schedule|execute|hashOperation)/.test(label);
}

/** Maps every argument that is not a list, and every item of those that are. */
export function mapLeaves({ fn, args }: Invocation, map: (leaf: Leaf, parameter: Parameter) => Leaf): Invocation {
  const visit = (value: Value, parameter: Parameter): Value =>
    typeof value === 'object'
      ? value.map((item) => visit(item, { ...parameter, type: parameter.type.slice(0, -2) }))
      : map(value, parameter);
  return { fn, args: fn.inputs.map((parameter, i) => visit(args[i] as Value, parameter)) };
}

export function invocationIn(data: Hex): Invocation | undefined {
  const call = recognizeCall(undefined, data);
  return call && { fn: known(functionsByLabel, call.entry.label), args: call.args };
}

/** An id can be used before its operation appears, and ids depend on each other through predecessors. */
const MAX_PASSES = 4;

/** Applies the transform to every call, innermost first. */
export function rewrite(steps: readonly Step[], transform: Transform): Step[] {
  const newIds = new Map<Leaf, Hex>();
  let hasNewIds = true;

  function visit(original: Invocation): Invocation {
    const result = transform(
      mapLeaves(original, (leaf, { type }) => {
        const inner = type === 'bytes' ? invocationIn(leaf as Hex) : undefined;
        if (inner === undefined) return (type === 'bytes32' && newIds.get(leaf)) || leaf;
        const { fn, args } = visit(inner);
        return encodeCall(fn, args);
      }),
    );
    if (isAboutOperation(original.fn) && isAboutOperation(result.fn)) {
      const [before, after] = [operationId(original.args), operationId(result.args)];
      if (after !== (newIds.get(before) ?? before)) {
        newIds.set(before, after);
        hasNewIds = true;
      }
    }
    return result;
  }

  let rewritten: Step[] = [];
  for (let pass = 0; hasNewIds && pass < MAX_PASSES; pass++) {
    hasNewIds = false;
    rewritten = steps.map((step) => {
      const fn = isCall(step) && functionOf(step);
      if (!fn) return step;
      const result = visit({ fn, args: step.args });
      return { ...step, call: result.fn.label, args: result.args };
    });
  }
  return rewritten;
}

/** Every call in the steps, nested ones too. */
export function invocationsIn(steps: readonly Step[]): Invocation[] {
  const found: Invocation[] = [];
  rewrite(steps, (invocation) => {
    found.push(invocation);
    return invocation;
  });
  return found;
}
