/** The timelock's state diagram, found by trying every action on the model in every state that it reaches. */
import { startingWorld } from '../../model/index.ts';
import { accounts, contracts } from '../../model/names.ts';
import { type BatchOperation, operationId, type SingleOperation } from '../../model/timelock/operations.ts';
import { predict, view } from '../../model/core/predict.ts';
import { call, type Step } from '../../model/core/steps.ts';
import { ZERO_BYTES32 } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';

const STATES = ['Unset', 'Waiting', 'Ready', 'Done'];
const DELAY = 60n;
const { admin, user1 } = accounts;

const single: SingleOperation = [user1, 0n, '0x', ZERO_BYTES32, ZERO_BYTES32];
const batch: BatchOperation = [[user1], [0n], ['0x'], ZERO_BYTES32, ZERO_BYTES32];

function transitions(operation: SingleOperation | BatchOperation, form: '' | 'Batch'): string[] {
  const id = operationId(operation);
  const act = (name: string, ...more: bigint[]): Step => ({
    from: admin,
    call: `timelock.${name}${form}`,
    args: [...operation, ...more],
    value: 0n,
  });
  const actions: Record<string, Step> = {
    schedule: act('schedule', DELAY),
    'schedule with no delay': act('schedule', 0n),
    'the delay passes': { wait: DELAY },
    execute: act('execute'),
    cancel: call(admin, 'timelock.cancel', id),
  };
  const stateIn = (world: World): string => STATES[Number(view(world, 'timelock.getOperationState', id))] ?? '';

  const start = predict(startingWorld(), call(contracts.timelock, 'timelock.updateDelay', 0n)).world;
  const reached = new Map([[stateIn(start), start]]);
  const lines = [`[*] --> ${stateIn(start)}`];
  // A map's iterator also visits the entries that are added on the way.
  for (const [from, world] of reached) {
    for (const [label, step] of Object.entries(actions)) {
      const next = predict(world, step).world;
      const to = stateIn(next);
      if (to !== from) lines.push(`${from} --> ${to}: ${label}`);
      if (!reached.has(to)) reached.set(to, next);
    }
  }
  return lines;
}

export function lifecycleDiagram(): string {
  const lines = new Set([...transitions(single, ''), ...transitions(batch, 'Batch')]);
  return ['```mermaid', 'stateDiagram-v2', '  direction LR', ...[...lines].map((line) => `  ${line}`), '```'].join(
    '\n',
  );
}
