/** The reference model: pure functions from a world and a step to everything that the step does. */
export { type Asset, ERC1155, ERC20, ERC6909, ERC721, NONE } from './assets.ts';
export type { AnswerOf, ArgsOf, FunctionLabel } from './contracts/index.ts';
export { BOND_ID, startingWorld } from './genesis.ts';
export { escrowInvariants, invariants, timelockInvariants } from './invariants/index.ts';
export { type Action, growth, type Invariant, invariant, type Observed } from './invariants/invariant.ts';
export type { Log, Message } from './messages.ts';
export { Hook, Quirk, Refusal } from './misbehaviour.ts';
export { accounts, constants, contracts } from './names.ts';
export { operationId } from './operations.ts';
export { call, type Outcome, predict, type Prediction, view } from './predict.ts';
export { NotModelled, Revert } from './revert.ts';
export { type Call, calldataOf, DEFAULT_SETUP, type Setup, type Step, type Upgrade, type Wait } from './steps.ts';
export { type Address, type Bytes32, type Hex, MAX_UINT, type Value } from './values.ts';
export type { Variant, World } from './world.ts';
