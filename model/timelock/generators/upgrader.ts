/** The timelock as the owner of the beacons, as DEUSS deploys it. */
import { type Scenario, waitUntil } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import type { Upgrader } from '../../core/system.ts';
import { type Address, type Bytes32, ZERO_BYTES32 } from '../../core/values.ts';
import { isReady } from '../../core/world.ts';
import { accounts, constants } from '../../names.ts';
import { shortenEndlessDelay } from './calls.ts';
import { minDelayOf } from './operations.ts';

/** A holder of the role who can send a transaction. If there is none, the role may be open to all. */
function senderWith(scenario: Scenario, role: Bytes32): Address {
  const { system, world } = scenario;
  return scenario.someone((actor) => system.canSend(actor) && world.timelock.roles.get(role, actor)) ?? accounts.admin;
}

export const upgrader: Upgrader = {
  contract: 'timelock',

  callFor({ upgrade, from }, world, beacons, payloads) {
    const operation = [beacons, beacons.map(() => 0n), payloads, ZERO_BYTES32, ZERO_BYTES32] as const;
    return upgrade === 'schedule'
      ? call(from, 'timelock.scheduleBatch', ...operation, minDelayOf(world))
      : call(from, 'timelock.executeBatch', ...operation);
  },

  *flow(scenario, meanwhile) {
    if (!isReady(scenario.world, scenario.system.member('timelock'))) return;
    yield* shortenEndlessDelay(scenario);
    yield { upgrade: 'schedule', from: senderWith(scenario, constants.PROPOSER_ROLE) };
    const ready = scenario.world.timestamp + minDelayOf(scenario.world);
    yield* meanwhile(scenario);
    for (const time of scenario.random.chance(0.3) ? [ready - 1n, ready] : [ready]) {
      yield* waitUntil(scenario, time);
      yield { upgrade: 'execute', from: senderWith(scenario, constants.EXECUTOR_ROLE) };
    }
  },
};
