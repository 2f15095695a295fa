/** What the timelock promises. Ids are computed here, and never asked of the contract. */
import type { ArgsOf } from '../core/abi-types.ts';
import { type Action, anyInner, type Invariant, invariant, type Observed, succeeds } from '../core/invariant.ts';
import { type Bytes32, MAX_UINT, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../core/values.ts';
import { constants, contracts } from '../names.ts';
import { DONE, isPending, operationId, READY, stateAt, UNSET } from './operations.ts';
import { ROLE_RULES, type RoleRules } from './roles.ts';

const scheduling = ['timelock.schedule', 'timelock.scheduleBatch'] as const;
const executing = ['timelock.execute', 'timelock.executeBatch'] as const;
const lifecycle = [...scheduling, ...executing, 'timelock.cancel'] as const;

type Call = Action<readonly Value[]>;
type Scheduled = Action<ArgsOf<(typeof scheduling)[number]>>;

const isScheduling = ({ fn }: Call): boolean => fn?.name.startsWith('schedule') === true;
const isExecuting = ({ fn }: Call): boolean => fn?.name.startsWith('execute') === true;

/** The operation that a call is about. */
export function subjectOf({ fn, args }: Pick<Call, 'fn' | 'args'>): Bytes32 {
  return fn?.name === 'cancel' ? (args[0] as Bytes32) : operationId(args);
}

/** Worked out from the stored timestamp, so a faulty state getter cannot vouch for itself. */
function stateOf(state: Observed, id: Bytes32): bigint {
  return stateAt(state.timestamp, state.view('timelock.getTimestamp', id));
}

function mayStartFrom(call: Call, state: bigint): boolean {
  if (isScheduling(call)) return state === UNSET;
  return isExecuting(call) ? state === READY : isPending(state);
}

function mustEndIn(call: Call, state: bigint): boolean {
  if (isScheduling(call)) return isPending(state);
  return state === (isExecuting(call) ? DONE : UNSET);
}

function isPredecessorDone({ before, args }: Call): boolean {
  const predecessor = args[3] as Bytes32;
  return predecessor === ZERO_BYTES32 || stateOf(before, predecessor) === DONE;
}

/** What the reasons for a revert depend on, of all that differs between releases. */
interface Version extends RoleRules {
  /** The error of 5.x that a function's error stands for. */
  meaningOf(error: string | undefined, fn: string): string | undefined;
}

const LATEST: Version = { meaningOf: (error) => error, ...ROLE_RULES };

function hasRoleFor(call: Call, { canceller, openRoles }: Version): boolean {
  const role = isScheduling(call) ? constants.PROPOSER_ROLE : isExecuting(call) ? constants.EXECUTOR_ROLE : canceller;
  const holders = openRoles.includes(role) ? [call.from, ZERO_ADDRESS] : [call.from];
  return holders.some((account) => call.before.view('timelock.hasRole', role, account));
}

function isShortOfEther({ before, from, value, args }: Call): boolean {
  const needed = ([args[1]].flat() as bigint[]).reduce((sum, part) => sum + part, 0n);
  return needed > before.ether(contracts.timelock) + (from === contracts.timelock ? 0n : value);
}

/** A call back into the timelock may change the operation's state, or spend the ether, after the first checks. */
function callsItself(call: Call): boolean {
  return anyInner(call, ({ to, fn }) => to === contracts.timelock && fn?.view === false);
}

/** Whether the reason that a revert gives is true. */
function isJustified(call: Call, version: Version): boolean {
  const { before, from, fn, args } = call;
  const error = version.meaningOf(call.error, fn?.name ?? '');
  if (fn?.name === 'updateDelay') return error === 'TimelockUnauthorizedCaller' && from !== contracts.timelock;
  const delay = args[5] as bigint;
  switch (error) {
    case 'AccessControlUnauthorizedAccount':
      return !hasRoleFor(call, version);
    case 'TimelockInvalidOperationLength':
      return new Set(args.filter(Array.isArray).map((list) => list.length)).size > 1;
    case 'TimelockUnexpectedOperationState':
      return !mayStartFrom(call, stateOf(before, subjectOf(call))) || callsItself(call);
    case 'TimelockInsufficientDelay':
      return isScheduling(call) && delay < before.view('timelock.getMinDelay');
    case 'Panic':
      return isScheduling(call) && before.timestamp + delay > MAX_UINT;
    case 'TimelockUnexecutedPredecessor':
      return isExecuting(call) && !isPredecessorDone(call);
    case 'FailedCall':
    case 'FailedInnerCall':
      return isExecuting(call) && (isShortOfEther(call) || callsItself(call));
    default:
      return false;
  }
}

export function allowedRevert(differences: Partial<Version> = {}): Invariant {
  const version = { ...LATEST, ...differences };
  return invariant({
    id: 'TL-ALLOWED-REVERT',
    claim: "The error is one of the timelock's own, and the reason that it gives is true. So a valid call succeeds.",
    when: 'scheduling, executing, cancelling or `updateDelay` reverts, but not because a target failed or ether was refused',
    on: [...lifecycle, 'timelock.updateDelay'],
    applies: ({ ok, fn, value, inner }) =>
      !ok && (value === 0n || fn?.payable === true) && inner.every((target) => target.error === undefined),
    holds: (call) => isJustified(call, version),
  });
}

export const timelockInvariants = [
  invariant({
    id: 'TL-G15',
    claim: 'The delay is at least the minimum delay, and the operation is ready no sooner than that.',
    when: '`schedule` or `scheduleBatch` succeeds',
    on: scheduling,
    applies: succeeds,
    holds({ before, after, args }: Scheduled) {
      const minDelay = before.view('timelock.getMinDelay');
      return (
        args[5] >= minDelay && after.view('timelock.getTimestamp', operationId(args)) >= before.timestamp + minDelay
      );
    },
  }),
  invariant({
    id: 'TL-G16',
    claim: 'Beforehand, the operation was Ready and its predecessor, if it has one, was Done.',
    when: '`execute` or `executeBatch` succeeds',
    on: executing,
    applies: succeeds,
    holds: (call) => stateOf(call.before, subjectOf(call)) === READY && isPredecessorDone(call),
  }),
  invariant({
    id: 'TL-I8',
    claim:
      'Success moves an operation only from Unset to pending, Ready to Done, or pending to Unset. A revert leaves it be.',
    when: 'an operation is scheduled, executed or cancelled, successfully or not',
    on: lifecycle,
    applies: () => true,
    holds(call) {
      const id = subjectOf(call);
      const [before, after] = [stateOf(call.before, id), stateOf(call.after, id)];
      return call.ok ? mayStartFrom(call, before) && mustEndIn(call, after) : after === before;
    },
  }),
  invariant({
    id: 'TL-E1',
    claim: 'The time is at least that of scheduling, plus the minimum delay at that moment.',
    when: 'an operation that was seen to be scheduled is executed, for good',
    on: executing,
    applies: (call) => call.ok && call.lasts && call.lastScheduling(subjectOf(call)) !== undefined,
    holds(call) {
      const scheduled = call.lastScheduling(subjectOf(call));
      return scheduled !== undefined && call.before.timestamp >= scheduled.time + scheduled.minDelay;
    },
  }),
  invariant({
    id: 'TL-UPDATE-DELAY',
    claim: 'The caller was the timelock itself, and the minimum delay is the one asked for.',
    when: '`updateDelay` succeeds',
    on: ['timelock.updateDelay'],
    applies: succeeds,
    holds: ({ from, after, args: [delay] }) =>
      from === contracts.timelock && after.view('timelock.getMinDelay') === delay,
  }),
  allowedRevert(),
];
