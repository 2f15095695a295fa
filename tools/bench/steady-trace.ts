/** Long traces with the same mix of steps throughout, in which live escrows and pending operations pile up. */
import fs from 'node:fs';
import path from 'node:path';
import { formatTrace } from '../../harness/index.ts';
import { DEFAULT_SETUP, startingWorld } from '../../model/index.ts';
import { accounts, BOND_ID, contracts, users } from '../../model/names.ts';
import { predict, view } from '../../model/core/predict.ts';
import { call, type Step } from '../../model/core/steps.ts';
import type { Address, Bytes32 } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { freshFolder } from './scratch.ts';

const { admin, module, outsider } = accounts;

function word(value: number): Bytes32 {
  return `0x${value.toString(16).padStart(64, '0')}`;
}

/** Ten steps that leave two more escrows live and one more finished, and one more operation pending and one done. */
function round(world: World, index: number): Step[] {
  const user = users[index % users.length] as Address;
  const { lastId } = world.escrow;
  const delay = view(world, 'timelock.getMinDelay');
  const payment = (salt: number) => [outsider, 0n, '0x', word(0), word(salt)] as const;
  return [
    call(user, 'erc20.mint', user, 5n),
    call(module, 'escrow.createEscrow', 5n, user, contracts.erc20, 0n),
    call(module, 'escrow.createEscrow', 3n, user, contracts.bond, BOND_ID),
    call(module, 'escrow.createEscrow', 2n, user, contracts.erc1155, 1n),
    call(module, 'escrow.withdraw', lastId + 2n, 1n),
    call(module, 'escrow.claim', lastId + 3n, 2n, outsider),
    call(admin, 'timelock.schedule', ...payment(2 * index), delay),
    call(admin, 'timelock.schedule', ...payment(2 * index + 1), delay),
    { wait: delay },
    call(admin, 'timelock.execute', ...payment(2 * index)),
  ];
}

export function steadySteps(length: number): Step[] {
  const steps: Step[] = [];
  let world = startingWorld();
  for (let index = 0; steps.length < length; index++) {
    for (const step of round(world, index)) {
      const { world: next, outcome } = predict(world, step);
      // Reverts are cheap, and would hide a cost that grows with the state.
      if (!outcome.ok) throw new Error(`step ${steps.length + 1} of the steady trace reverts: ${outcome.error}`);
      world = next;
      steps.push(step);
    }
  }
  return steps.slice(0, length);
}

/** @returns the path of the trace file. */
export function saveSteps(steps: readonly Step[]): string {
  const file = path.join(freshFolder(), 'trace.json');
  fs.writeFileSync(file, formatTrace({ setup: DEFAULT_SETUP, steps }));
  return file;
}
