/** How the timelock's state is seen from outside: what shows each field, and what is watched from the start. */
import type { Fields } from '../core/description.ts';
import { Mapping } from '../core/mapping.ts';
import { type Observation, type Query, query } from '../core/observation.ts';
import { type Address, type Bytes32, toBytes32, type Value, ZERO_BYTES32 } from '../core/values.ts';
import { accounts } from '../names.ts';
import { initializable } from '../shared/initializable.ts';
import { INTERFACE_IDS } from '../shared/receiver-abi.ts';
import { twins } from '../shared/twins.ts';
import { operationId } from './operations.ts';
import { ROLE_GETTERS, rolesIn } from './roles.ts';
import type { TimelockState } from './rules.ts';

/** When an operation was seen to be scheduled, and the minimum delay at that moment. */
export interface Scheduling {
  readonly time: bigint;
  readonly minDelay: bigint;
  /** Those of `schedule` or `scheduleBatch`. */
  readonly args: readonly Value[];
}

declare module '../core/invariant.ts' {
  interface ActionDetails {
    lastScheduling(id: Bytes32): Scheduling | undefined;
  }
}

export const OPERATION_GETTERS = [
  'timelock.getTimestamp',
  'timelock.getOperationState',
  'timelock.isOperation',
  'timelock.isOperationPending',
  'timelock.isOperationReady',
  'timelock.isOperationDone',
] as const;

const operation = (id: Bytes32): Query[] => OPERATION_GETTERS.map((getter) => query(getter, id));

export const state: Fields<TimelockState> = {
  ...initializable,
  timestamps: {
    initial: new Mapping(0n),
    shownBy: ({ key: [id], isNew }) => [
      ...operation(id),
      ...(isNew ? twins(id) : []).map((twin) => query('timelock.getTimestamp', twin)),
    ],
  },
  minDelay: { initial: 0n, shownBy: 'getMinDelay' },
  roles: { initial: new Mapping(false), shownBy: 'hasRole' },
  roleAdmins: { initial: new Mapping(ZERO_BYTES32), shownBy: 'getRoleAdmin' },
};

export const observation: Observation = {
  watch(world, everyone) {
    const roles = rolesIn(world);
    return [
      ...INTERFACE_IDS.map((id) => query('timelock.supportsInterface', id)),
      ...roles.map((role) => query('timelock.getRoleAdmin', role)),
      ...ROLE_GETTERS.map((getter) => query(getter)),
      ...roles.flatMap(twins).map((role) => query('timelock.hasRole', role, accounts.admin)),
      query('timelock.getMinDelay'),
      // A salt or a predecessor that is mistaken for an id is most often one of these.
      ...[0n, 1n, 2n].map(toBytes32).flatMap(operation),
      ...everyone.flatMap((account) => roles.map((role) => query('timelock.hasRole', role, account))),
    ];
  },

  afterInitialLog({ event, args }, world) {
    const [role, account] = args as [Bytes32, Address];
    // A role of the build's own gives none of the powers that the model knows.
    return event.name === 'RoleGranted' && rolesIn(world).includes(role)
      ? [query('timelock.hasRole', role, account)]
      : [];
  },

  keyedBy: ({ accounts, words }) =>
    words
      .map(toBytes32)
      .flatMap((word) => [
        query('timelock.getTimestamp', word),
        query('timelock.getRoleAdmin', word),
        ...accounts.map((account) => query('timelock.hasRole', word, account)),
      ]),

  redundant: OPERATION_GETTERS.slice(2),

  details: ({ notes }) => ({ lastScheduling: (id) => notes.get(id) as Scheduling | undefined }),

  remember({ ok, lasts, fn, args, before }, notes) {
    if (!ok || !lasts || (fn?.label !== 'timelock.schedule' && fn?.label !== 'timelock.scheduleBatch')) return;
    const minDelay = before.tryView('timelock.getMinDelay');
    if (minDelay !== undefined)
      notes.set(operationId(args), { time: before.timestamp, minDelay, args } satisfies Scheduling);
  },
};
