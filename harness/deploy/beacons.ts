/** Who owns the beacons, and the calls that point them at a second build. */
import type { Prediction } from '../../model/core/predict.ts';
import { NotModelled } from '../../model/core/revert.ts';
import type { Call, ScheduledUpgrade, Step } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import { isReady, type World } from '../../model/core/world.ts';
import type { Chain, Execution } from '../chain/chain.ts';
import { BUILDER, type Implementation } from './deployer.ts';

const UPGRADE_TO = '0x3659cfe6';

const upgradeTo = ({ address }: Implementation): Hex => `${UPGRADE_TO}${address.slice(2).padStart(64, '0')}`;

export function beaconOwnerIn(system: System): Address {
  const { upgrader } = system.definition;
  return upgrader ? system.member(upgrader.contract).address : BUILDER;
}

/** Points a beacon at an implementation, as its owner would. */
export function switchBeacon(chain: Chain, system: System, implementation: Implementation): Promise<Execution> {
  return chain.transact({ from: beaconOwnerIn(system), to: implementation.beacon, data: upgradeTo(implementation) });
}

/** The call that the step stands for. The model takes a beacon for an account, so it expects `upgradeTo` to succeed. */
export function upgradeCall(step: ScheduledUpgrade, world: World, implementations: readonly Implementation[]): Call {
  const { upgrader } = world.system.definition;
  if (!upgrader || !isReady(world, world.system.member(upgrader.contract)))
    throw new NotModelled('an upgrade can be scheduled only once a contract that owns the beacons is initialized');
  const next = implementations.filter(({ isUpgrade }) => isUpgrade);
  return upgrader.callFor(
    step,
    world,
    next.map(({ beacon }) => beacon as Address),
    next.map(upgradeTo),
  );
}

/** Whether the second build is in use after the step. */
export function upgrades(step: Step, { outcome }: Prediction): boolean {
  return 'upgrade' in step && step.upgrade !== 'schedule' && outcome.ok;
}

/** The beacons are Lockstep's own, so what they log is not compared. */
export function withoutBeaconLogs(execution: Execution, implementations: readonly Implementation[]): Execution {
  const logs = execution.receipt.logs.filter(
    ({ address }) => !implementations.some(({ beacon }) => beacon === address),
  );
  return { ...execution, receipt: { ...execution.receipt, logs } };
}
