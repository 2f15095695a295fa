/** What the timelock promises of any call. What it asks of itself has waited out the delay, and so may do almost anything. */
import type { ArgsOf } from '../core/abi-types.ts';
import { type Effects, type GetterChange, type Guarantee, guarantee, type OutgoingCall } from '../core/guarantee.ts';
import { growth } from '../core/invariant.ts';
import { type Address, type Bytes32, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../core/values.ts';
import { constants, contracts } from '../names.ts';
import { DONE, DONE_TIMESTAMP, isPending, READY, stateAt, UNSET } from './operations.ts';
import type { RoleRules } from './roles.ts';

const { timelock } = contracts;
const { PROPOSER_ROLE, EXECUTOR_ROLE } = constants;

function completedIn({ changes }: Effects): Bytes32[] {
  return changes('timelock.getTimestamp').flatMap(({ args: [id], after }) => (after === DONE_TIMESTAMP ? [id] : []));
}

const callText = ({ to, value, data }: OutgoingCall): string => [to, value, data].join();

function callsIn(operation: readonly Value[]): string[] {
  const [targets = [], values = [], payloads = []] = operation.slice(0, 3).map((column) => [column].flat());
  return targets.map((target, i) => [target, values[i], payloads[i]].join());
}

/** The calls of the operations that became Done. What one consists of is known only if a modelled call scheduled it. */
function owedIn(effects: Effects): { owed: string[]; isComplete: boolean } {
  const operations = completedIn(effects).map((id) => effects.lastScheduling(id)?.args);
  const owed = operations.flatMap((operation) => (operation ? callsIn(operation) : []));
  return { owed, isComplete: !operations.includes(undefined) };
}

/** Whether it was called by an operation of its own. A wrapper that merely calls `this` has waited for nothing. */
function isGoverned(effects: Effects): boolean {
  const { callers, callsOut, before } = effects;
  const toItself = callsOut.filter(({ to }) => to === timelock);
  // A step that the timelock itself sends stands for an operation's call.
  if (toItself.length === 0 || effects.from === timelock) return callers.includes(timelock);
  const { owed, isComplete } = owedIn(effects);
  const isDue = (id: Bytes32): boolean =>
    before.view('timelock.getMinDelay') === 0n ||
    stateAt(before.timestamp, before.view('timelock.getTimestamp', id)) === READY;
  return (
    (toItself.some((call) => call.during?.status === 'modelled' || owed.includes(callText(call))) || !isComplete) &&
    completedIn(effects).some(isDue)
  );
}

/** Those whose roles count. What a wrapper asks of `this`, its caller must have been able to ask. */
const actorsIn = ({ callers }: Effects): Address[] => callers.filter((caller) => caller !== timelock);

/** Whether each of the items is among the others, which count once each. */
function isAmong(items: readonly string[], others: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return items.every((item) => (left.set(item, (left.get(item) ?? 0) - 1).get(item) as number) >= 0);
}

/** Handing a caller's own ether back, or taking in its tokens, uses none of the timelock's authority. */
function usesAuthority(effects: Effects, { to, data, fn, args, onBehalfOf }: OutgoingCall): boolean {
  if (onBehalfOf === timelock) return false;
  if (data === '0x' && to === onBehalfOf) return growth(effects, (state) => state.ether(timelock)) < 0n;
  return !(/transferFrom$/i.test(fn?.name ?? '') && args[0] === onBehalfOf && args[1] === timelock);
}

/**
 * A call to one of its own modelled functions is no call out: the other guarantees judge what it does. Beside an operation
 * that calls it they allow anything, so then it does count, unless the wrapper's caller could have made it.
 */
function outwardCalls(effects: Effects): OutgoingCall[] {
  const isOwn = ({ to, fn }: OutgoingCall): boolean =>
    to === timelock && fn?.status === 'modelled' && fn.address === timelock;
  const movesOperation = (call: OutgoingCall): boolean =>
    isOwn(call) && /^(schedule|execute|cancel)/.test(call.fn?.name ?? '');
  const calls = effects.callsOut.filter((call) => usesAuthority(effects, call) && !movesOperation(call));
  if (!calls.some(isOwn) || !isGoverned(effects)) return calls.filter((call) => !isOwn(call));
  const { owed } = owedIn(effects);
  const grants = calls.filter((call) => isOwn(call) && call.fn?.name === 'grantRole' && owed.includes(callText(call)));
  const isCallersOwn = (call: OutgoingCall): boolean =>
    isOwn(call) &&
    /^(grant|revoke)Role$/.test(call.fn?.name ?? '') &&
    isByAdminOf(effects, call.args[0] as Bytes32, grants);
  return calls.filter((call) => !isCallersOwn(call));
}

/**
 * Whether a caller held the role's admin role beforehand, or could have given itself that.
 * @param grants An operation's calls to `grantRole`, which count too.
 */
function isByAdminOf(effects: Effects, role: Bytes32, grants: readonly OutgoingCall[] = []): boolean {
  const [{ before }, callers] = [effects, actorsIn(effects)];
  const admins = new Set([before.view('timelock.getRoleAdmin', role)]);
  for (const admin of admins) admins.add(before.view('timelock.getRoleAdmin', admin));
  const holds = (admin: Bytes32, caller: Address): boolean =>
    before.view('timelock.hasRole', admin, caller) ||
    grants.some(({ args }) => args[0] === admin && args[1] === caller);
  return [...admins].some((admin) => callers.some((caller) => holds(admin, caller)));
}

function mayMove(effects: Effects, change: GetterChange<'timelock.getTimestamp'>, rules: RoleRules): boolean {
  const { before, ever, lastScheduling } = effects;
  const callers = actorsIn(effects);
  const now = before.timestamp;
  const [from, to] = [stateAt(now, change.before), stateAt(now, change.after)];
  if (from === DONE || isGoverned(effects)) return from !== DONE;
  const isBy = (role: Bytes32): boolean => {
    const holders: readonly Address[] = rules.openRoles.includes(role) ? [...callers, ZERO_ADDRESS] : callers;
    return ever((state) => holders.some((holder) => state.view('timelock.hasRole', role, holder)));
  };
  const isScheduledFor = (time: bigint): boolean =>
    (from === UNSET || isBy(rules.canceller)) &&
    isBy(PROPOSER_ROLE) &&
    time >= now + before.view('timelock.getMinDelay');
  if (to === UNSET) return isBy(rules.canceller);
  // Whoever may cancel an operation may also put it off.
  if (isPending(to))
    return isScheduledFor(change.after) || (from !== UNSET && change.after > change.before && isBy(rules.canceller));
  const predecessor = (lastScheduling(change.args[0])?.args[3] ?? ZERO_BYTES32) as Bytes32;
  return (
    isBy(EXECUTOR_ROLE) &&
    (from === READY || isScheduledFor(now)) &&
    (predecessor === ZERO_BYTES32 || effects.after.view('timelock.getTimestamp', predecessor) === DONE_TIMESTAMP)
  );
}

export function timelockGuarantees(rules: RoleRules): Guarantee[] {
  return [
    guarantee({
      id: 'TL-CALLS',
      claim:
        'It calls out, or sends ether, only for an operation that becomes Done, and it makes every call of that operation.',
      holds(effects) {
        const { callsOut } = effects;
        const { owed, isComplete } = owedIn(effects);
        const made = outwardCalls(effects).map(callText);
        const sent = callsOut.reduce((sum, { value }) => sum + value, 0n);
        return (
          (isAmong(made, owed) || !isComplete) &&
          (isAmong(owed, callsOut.map(callText)) || isGoverned(effects)) &&
          growth(effects, (state) => state.ether(timelock)) >= -sent
        );
      },
    }),
    guarantee({
      id: 'TL-STATES',
      claim:
        'An operation changes state only along TL-I8, for a holder of the role, after the minimum delay and after its predecessor.',
      holds: (effects) => effects.changes('timelock.getTimestamp').every((change) => mayMove(effects, change, rules)),
    }),
    guarantee({
      id: 'TL-DELAY',
      claim: 'The minimum delay changes only through an operation.',
      holds: (effects) => !effects.alters('timelock.getMinDelay') || isGoverned(effects),
    }),
    guarantee({
      id: 'TL-ROLES',
      claim: "A role changes only for its admin, or by renouncing. So does the choice of a role's admin.",
      holds(effects) {
        const [{ changes }, callers] = [effects, actorsIn(effects)];
        const isRenounced = ([, account]: ArgsOf<'timelock.hasRole'>, holds: boolean): boolean =>
          !holds && callers.includes(account);
        const roles = [
          ...changes('timelock.hasRole').filter(({ args, after }) => !isRenounced(args, after)),
          ...changes('timelock.getRoleAdmin'),
        ];
        return isGoverned(effects) || roles.every(({ args: [role] }) => isByAdminOf(effects, role));
      },
    }),
    guarantee({
      id: 'TL-CODE',
      claim:
        'Other code runs in its place only through an operation. An initializer runs again only so, or for an admin.',
      isAboutCode: true,
      holds: (effects) =>
        isGoverned(effects) ||
        (!effects.replacesCode &&
          (!effects.borrowsCode || completedIn(effects).length > 0) &&
          (!effects.initializes || isByAdminOf(effects, PROPOSER_ROLE))),
    }),
  ];
}
