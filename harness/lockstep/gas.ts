import type { Prediction } from '../../model/predict.ts';
import type { Hex } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { type Budget, budgetFor } from '../chain/budget.ts';
import { flatten } from './calls.ts';

/** The puppet keeps its script in storage, where a byte costs several times what it does in calldata. */
const STORED = 4;

/** Going by the step's size, and the calls that the model predicts. */
export function budgetOf(data: Hex, { message }: Prediction, before: World): Budget {
  const digits = before.puppet.script.reduce((sum, { payload }) => sum + STORED * (payload.length + 128), data.length);
  return budgetFor(digits / 2, message ? flatten(message).length : 0);
}
