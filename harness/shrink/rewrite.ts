/** Changes the calls in a trace, however deeply they are nested in payloads, and keeps the ids that depend on them in step. */
import { allFit, memberOf, type Parameter } from '../../model/core/abi.ts';
import { encodeCall } from '../../model/core/coding.ts';
import type { Invocation, Leaf, Transform } from '../../model/core/shrinking.ts';
import { functionOf, isCall, type Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Hex, Value } from '../../model/core/values.ts';
import { recognizeCall } from '../trace/spelling.ts';

/** The id of the object that a call describes, if a description says that it has one. */
export function idOf({ shrinking }: System, invocation: Invocation): Hex | undefined {
  return shrinking.reduce<Hex | undefined>((id, hints) => id ?? hints.idOf?.(invocation), undefined);
}

/** Maps every argument that is not a list, and every item of those that are. */
export function mapLeaves({ fn, args }: Invocation, map: (leaf: Leaf, parameter: Parameter) => Leaf): Invocation {
  const visit = (value: Value, parameter: Parameter): Value =>
    typeof value === 'object' ? value.map((item, i) => visit(item, memberOf(parameter, i))) : map(value, parameter);
  return { fn, args: fn.inputs.map((parameter, i) => visit(args[i] as Value, parameter)) };
}

/** An id can be used before its object appears, and ids can depend on each other. */
const MAX_PASSES = 4;

/** Applies the transform to every call, innermost first. A result that its function could not take is dropped. */
export function rewrite(system: System, steps: readonly Step[], transform: Transform): Step[] {
  const newIds = new Map<Leaf, Hex>();
  let hasNewIds = true;

  function visit(original: Invocation): Invocation {
    const inner = mapLeaves(original, (leaf, { type }) => {
      const call = type === 'bytes' ? recognizeCall(system, undefined, leaf as Hex) : undefined;
      if (call === undefined) return (type === 'bytes32' && newIds.get(leaf)) || leaf;
      const { fn, args } = visit({ fn: call.entry, args: call.args });
      return encodeCall(fn, args);
    });
    const transformed = transform(inner);
    const result = allFit(transformed.fn.inputs, transformed.args) ? transformed : inner;
    const before = idOf(system, original);
    const after = before && idOf(system, result);
    if (before && after && after !== (newIds.get(before) ?? before)) {
      newIds.set(before, after);
      hasNewIds = true;
    }
    return result;
  }

  let rewritten: Step[] = [];
  for (let pass = 0; hasNewIds && pass < MAX_PASSES; pass++) {
    hasNewIds = false;
    rewritten = steps.map((step) => {
      const fn = isCall(step) && functionOf(system, step);
      if (!fn) return step;
      const result = visit({ fn, args: step.args });
      return { ...step, call: result.fn.label, args: result.args };
    });
  }
  return rewritten;
}

/** Every call in the steps, nested ones too. */
export function invocationsIn(system: System, steps: readonly Step[]): Invocation[] {
  const found: Invocation[] = [];
  rewrite(system, steps, (invocation) => {
    found.push(invocation);
    return invocation;
  });
  return found;
}
