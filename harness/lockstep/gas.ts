import type { Prediction } from '../../model/predict.ts';
import type { Hex } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { flatten } from './calls.ts';

/** Several times what the predicted calls can need, yet little enough that a loop ends soon. */
export function gasFor(data: Hex, { message }: Prediction, before: World): bigint {
  const digits = before.puppet.script.reduce((sum, { payload }) => sum + payload.length + 128, data.length);
  return BigInt(3_000_000 + 300_000 * (message ? flatten(message).length : 0) + 1000 * digits);
}
