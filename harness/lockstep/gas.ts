import { flatten } from '../../model/core/messages.ts';
import type { Prediction } from '../../model/core/predict.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import type { Hex } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { type Budget, budgetFor } from '../chain/budget.ts';

/** A byte in storage costs several times what it does in calldata. */
const STORED = 4;

const storersIn = remembering(({ members }: System) =>
  [...members.values()].filter(({ traits }) => traits.storedCalldata),
);

/** Going by the step's size, and the calls that the model predicts. */
export function budgetOf(data: Hex, prediction: Prediction | undefined, before: World): Budget {
  let bytes = data.length / 2;
  for (const { traits } of storersIn(before.system)) bytes += STORED * (traits.storedCalldata?.(before) ?? 0);
  return budgetFor(bytes, prediction?.message ? flatten(prediction.message).length : 0);
}
