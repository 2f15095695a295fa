/** The reference model: pure functions from a world and a step to everything that the step does. */
import { usualWorld } from './core/genesis.ts';
import { type Call, calldataOf as calldataIn, type Setup } from './core/steps.ts';
import type { System } from './core/system.ts';
import type { Hex } from './core/values.ts';
import type { World } from './core/world.ts';
import { deuss } from './deuss/index.ts';

export { assetManager } from './asset-manager/index.ts';
export { bond } from './bond/index.ts';
export type { AnswerOf, ArgsOf, FunctionLabel } from './core/abi-types.ts';
export { type Contract, defineContract } from './core/contract.ts';
export type { CallBuilder, Flow, Scenario } from './core/generate/scenario.ts';
export { type Action, growth, type Invariant, invariant, type Observed } from './core/invariant.ts';
export { Mapping } from './core/mapping.ts';
export type { Log, Message } from './core/messages.ts';
export { query } from './core/observation.ts';
export { type Outcome, predict, type Prediction, view } from './core/predict.ts';
export { checked, NotModelled, onEmptyRevert, Revert, revertWithoutData } from './core/revert.ts';
export {
  type Call,
  call,
  type ScheduledUpgrade,
  type Setup,
  type Step,
  type Upgrade,
  type Wait,
} from './core/steps.ts';
export { defineSystem, type System } from './core/system.ts';
export type { Transaction } from './core/transaction.ts';
export {
  type Address,
  type Bytes32,
  DAYS,
  type Hex,
  HOURS,
  MAX_UINT,
  MINUTES,
  type Value,
  WEEKS,
  ZERO_ADDRESS,
  ZERO_BYTES32,
} from './core/values.ts';
export { START_TIME, type World } from './core/world.ts';
export { escrow } from './escrow/index.ts';
export { escrowInvariants } from './escrow/invariants/index.ts';
export { type Asset, assetKey, ERC1155, ERC20, ERC6909, ERC721, NONE } from './fixtures/assets.ts';
export { Hook, Quirk, Refusal } from './fixtures/misbehaviour.ts';
export { accounts, BOND_ID, constants, contracts } from './names.ts';
export { timelock } from './timelock/index.ts';
export { timelockInvariants } from './timelock/invariants.ts';
export { DONE, operationId, READY, UNSET, WAITING } from './timelock/operations.ts';
export { deuss };

export const invariants = deuss.invariants.filter(({ isGuarantee }) => !isGuarantee);
/** What judges the calls that the model has no rule for. */
export const guarantees = deuss.invariants.filter(({ isGuarantee }) => isGuarantee);
export const DEFAULT_SETUP = deuss.usualSetup;

/** The world in which a trace's first step runs. */
export function startingWorld(setup: Setup = DEFAULT_SETUP, system: System = deuss): World {
  return usualWorld(system, setup);
}

export function calldataOf(step: Pick<Call, 'call' | 'args'>, system: System = deuss): Hex {
  return calldataIn(system, step);
}
