/** Every flow for the timelock, and how often it is chosen. */
import { among } from '../../core/generate/arbitraries.ts';
import { twin } from '../../core/generate/boundaries.ts';
import { reading, revisit, valid, validAndMutated } from '../../core/generate/flows.ts';
import { costly } from '../../core/generate/gas.ts';
import type { Generators } from '../../core/generate/generators.ts';
import { everyMutation } from '../../core/generate/mutate.ts';
import type { Weighted } from '../../core/generate/random.ts';
import type { CallBuilder, Flow } from '../../core/generate/scenario.ts';
import { type Bytes32, MAX_UINT, toBytes32, ZERO_ADDRESS } from '../../core/values.ts';
import { pushBatchTo, pushWithDataTo } from '../../escrow/generators/token-calls.ts';
import { constants, contracts } from '../../names.ts';
import { rolesIn, STANDARD_ROLES } from '../roles.ts';
import { addedFlows } from './added.ts';
import * as timelock from './calls.ts';
import * as stories from './flows.ts';
import { timelockHandlers } from './handlers.ts';
import { collidingKeys, everyCollision } from './keys.ts';
import type { Operation } from './operations.ts';
import { costlyCall, everyPayload, oddPayload } from './payloads.ts';
import { strangerInSalt } from './stories.ts';

export { costlyCall };

declare module '../../core/generate/scenario.ts' {
  interface Scenario {
    /** Operations that have been thought of. The model's state says what became of each. */
    readonly operations: Operation[];
    readonly salts: readonly Bytes32[];
    readonly roles: readonly Bytes32[];
  }
}

const flows: Weighted<Flow> = [
  ...validAndMutated(3, timelock.schedule, 4),
  ...validAndMutated(4, timelock.execute, 4),
  ...validAndMutated(1.5, timelock.cancel, 3),
  ...validAndMutated(1, timelock.updateDelay, 2),
  ...validAndMutated(3, timelock.changeRole, 3),
  [1, reading(timelock.timelockViews)],
  [0.4, valid(timelock.initializeTimelock)],
  [1, valid(stories.giveToTimelock)],
  [0.4, valid(pushBatchTo(contracts.timelock))],
  [0.3, pushWithDataTo('timelock')],
  [3, revisit],
  [1.5, stories.passTime],
  [2.5, stories.operationLifetime],
  [2, stories.chainOfOperations],
  [0.3, stories.predecessorLifetime],
  [0.3, stories.changingDelay],
  [0.7, stories.nestedOperations],
  [0.5, stories.oddPredecessors],
  [3, stories.selfGoverning],
  [1, stories.selfDisarming],
  [0.5, stories.wideMinimumDelay],
  [3, stories.reenterOperation],
  [0.7, stories.selfScheduling],
  [0.3, stories.refusedEther],
  [1.3, stories.openRole],
  [0.4, stories.roleLifetime],
  [1.5, stories.lookalikeOperation],
  [0.5, collidingKeys],
  [2, oddPayload],
  [0.3, costly(costlyCall)],
  [0.05, (scenario) => stories.crowdOfOperations(scenario, scenario.random.pick([9, 17, 34]))],
  [0.05, stories.crowdOfRoleHolders],
  [0.1, strangerInSalt],
  ...addedFlows,
];

const LONG_TOUR = [timelock.schedule, timelock.execute, timelock.cancel, timelock.execute];
const SHORT_TOUR = [timelock.updateDelay, timelock.changeRole, timelock.changeRole];

/** So many tours go on to payloads, keys and gas. Later ones leave those to the random flows. */
const PAYLOAD_TURNS = 2;

/** Each function has its turn to be tried with every mutation, among accounts that hold one role each. */
function tour(turn: number): Flow {
  return function* (scenario) {
    yield* stories.separateRoles(scenario);
    yield* stories.roleLifetime(scenario);
    for (const isWaiting of [false, true]) yield* stories.selfScheduling(scenario, isWaiting);
    for (const builders of [LONG_TOUR, SHORT_TOUR])
      yield* everyMutation(scenario, builders[turn % builders.length] as CallBuilder);
    if (turn >= PAYLOAD_TURNS) return;
    for (const story of [
      stories.everyClosedRole,
      stories.reenterOwnOperation,
      stories.predecessorLifetime,
      stories.changingDelay,
      stories.selfDisarming,
      stories.nestedOperations,
    ])
      yield* story(scenario);
    if (turn === 0) for (const flow of [strangerInSalt, valid(timelock.initializeTimelock)]) yield* flow(scenario);
    yield* everyPayload(scenario, turn);
    yield* everyCollision(scenario);
    for (let i = 0; i < 3; i++) yield* costly(costlyCall)(scenario);
  };
}

export const generators: Generators<object> = {
  derive: false,
  flows,
  builders: [...LONG_TOUR, timelock.updateDelay, timelock.changeRole, costlyCall],
  handlers: timelockHandlers,
  besideHandlers: stories.passTime,
  marathons: [stories.hugeBatch, (scenario) => stories.crowdOfOperations(scenario, 260)],
  tour,
  initialize: timelock.initializeTimelock,
  kindOfCaller: ({ timelock: { roles, roleAdmins } }, caller) =>
    STANDARD_ROLES.with(0, roleAdmins.get(constants.PROPOSER_ROLE))
      .map((role) => Number(roles.get(role, caller)))
      .join(''),
  situation: ({ timelock: { minDelay, roles } }) =>
    `${minDelay === 0n}${roles.get(constants.EXECUTOR_ROLE, ZERO_ADDRESS)}`,

  pools: (random, world) => ({
    operations: [],
    salts: [0n, 0n, 1n, 2n, twin(random, 0n), twin(random, 1n), random.between(0n, MAX_UINT)].map(toBytes32),
    roles: rolesIn(world),
  }),

  values({ type, name = '' }, { operations, roles, salts }) {
    if (type !== 'bytes32' || /type/i.test(name)) return undefined;
    return among(/role/i.test(name) ? roles : /salt/i.test(name) ? salts : operations.slice(-8).map(({ id }) => id));
  },
};
