/** Calls and stories about a contract's owner and roles. */
import { forAdded } from '../core/generate/added.ts';
import { wide } from '../core/generate/boundaries.ts';
import { everyError } from '../core/generate/every-error.ts';
import { mutated, reading } from '../core/generate/flows.ts';
import type { Weighted } from '../core/generate/random.ts';
import {
  type CallBuilder,
  type Flow,
  type Scenario,
  type Script,
  waitUntil,
  withoutSetup,
} from '../core/generate/scenario.ts';
import type { Call } from '../core/steps.ts';
import { type Address, MAX_UINT, type Value } from '../core/values.ts';
import { ADMIN, type Owned } from './ownership.ts';

export interface OwnershipGenerators {
  readonly grantRoles: CallBuilder;
  readonly revokeRoles: CallBuilder;
  readonly transferOwnership: CallBuilder;
  /** Those of the other functions. Together they weigh about 1. */
  readonly flows: Weighted<Flow>;
  /** Calls every function, and leaves the contract without an owner. */
  readonly survey: Flow;
}

export const anyMask = ({ random }: Scenario): bigint =>
  random.pick([ADMIN, ADMIN, ADMIN, 2n, 3n, wide(random), MAX_UINT, MAX_UINT - 1n]);

/**
 * @param someMask Roles that can be granted.
 * @param carryOn The contract's ordinary work, which must go on whoever is in charge.
 */
export function ownershipGenerators(
  contract: Owned,
  someMask: (scenario: Scenario) => bigint,
  carryOn: Flow,
): OwnershipGenerators {
  const by = (from: Address, name: string, ...args: Value[]): Call => ({
    from,
    call: `${contract}.${name}`,
    args,
    value: 0n,
  });
  const ownerIn = ({ world }: Scenario): Address => world[contract].owner;
  const someone = ({ random, actors }: Scenario): Address => random.pick(actors);
  const some = (scenario: Scenario): Address[] =>
    scenario.random.times(scenario.random.pick([0, 1, 2, 3, 3, 6]), () => someone(scenario));
  const grantToAll = (scenario: Scenario, accounts: Address[]): Call =>
    by(ownerIn(scenario), 'grantRoles(address[],uint256)', accounts, someMask(scenario));

  const grantRoles = withoutSetup((scenario) =>
    by(ownerIn(scenario), 'grantRoles', someone(scenario), someMask(scenario)),
  );
  const transferOwnership = withoutSetup((scenario) => by(ownerIn(scenario), 'transferOwnership', someone(scenario)));
  const grantRolesToAll = withoutSetup((scenario) => grantToAll(scenario, some(scenario)));

  /** Taking bits away shows most on an account that has them all. */
  const revokeRoles: CallBuilder = function* (scenario) {
    const { random, world } = scenario;
    const holder = random.maybe(world[contract].roles.entries())?.[0][0] ?? someone(scenario);
    if (random.chance(0.3)) yield by(ownerIn(scenario), 'grantRoles', holder, MAX_UINT);
    return by(ownerIn(scenario), 'revokeRoles', holder, anyMask(scenario));
  };

  const revokeRolesFromAll: CallBuilder = function* (scenario) {
    const accounts = some(scenario);
    yield grantToAll(scenario, accounts);
    return by(ownerIn(scenario), 'revokeRoles(address[],uint256)', accounts, anyMask(scenario));
  };

  const renounceRoles: CallBuilder = function* (scenario) {
    const holder = someone(scenario);
    yield by(ownerIn(scenario), 'grantRoles', holder, someMask(scenario));
    return by(holder, 'renounceRoles', anyMask(scenario));
  };

  /** Other flows count on the roles of the starting world, so whatever the flow takes away is granted again. */
  const restoring = (flow: Flow): Flow =>
    function* (scenario) {
      const held = scenario.world[contract].roles.entries();
      yield* flow(scenario);
      for (const [[account], roles] of held)
        if (roles & ~scenario.world[contract].roles.get(account))
          yield by(ownerIn(scenario), 'grantRoles', account, roles);
    };

  function views(scenario: Scenario): Call[] {
    const { random, world } = scenario;
    const from = someone(scenario);
    const [[account], roles] = random.maybe(world[contract].roles.entries()) ?? [[from], 0n];
    const masks = [0n, roles | 8n, random.pick([roles, roles ^ 1n, anyMask(scenario)])];
    return [
      ...['hasAnyRole', 'hasAllRoles'].flatMap((name) => masks.map((mask) => by(from, name, account, mask))),
      ...['rolesOf', 'ownershipHandoverExpiresAt'].map((name) => by(from, name, account)),
      by(from, 'owner'),
    ];
  }

  /** Two accounts ask to become the owner. Their requests are cancelled, renewed or granted, around their last second. */
  function* handover(scenario: Scenario): Script {
    const { random } = scenario;
    const first = ownerIn(scenario);
    const heirs = random.times(2, () => someone(scenario));
    const paying = (step: Call): Call => ({ ...step, value: random.pick([0n, 0n, 1n]) });
    for (const heir of heirs) yield paying(by(heir, 'requestOwnershipHandover'));
    for (const heir of [...heirs, random.pick(heirs)]) {
      yield* waitUntil(scenario, scenario.world[contract].handovers.get(heir) + random.pick([-1n, 0n, 0n, 1n]));
      if (random.chance(0.3))
        yield paying(by(heir, random.pick(['cancelOwnershipHandover', 'requestOwnershipHandover'])));
      yield { candidate: by(heir, 'completeOwnershipHandover', heir) };
      yield paying(by(ownerIn(scenario), 'completeOwnershipHandover', heir));
    }
    yield* carryOn(scenario);
    yield by(first, 'transferOwnership', first);
    yield by(ownerIn(scenario), 'transferOwnership', first);
  }

  /** The owner hands over to itself, just too late and just in time. */
  function* lastSecond(scenario: Scenario): Script {
    const owner = ownerIn(scenario);
    for (const late of [1n, 0n]) {
      yield by(owner, 'requestOwnershipHandover');
      yield* waitUntil(scenario, scenario.world[contract].handovers.get(owner) + late);
      yield by(owner, 'completeOwnershipHandover', owner);
    }
  }

  /** Added functions are tried by the owner and by an heir, while its request is open. */
  function* addedBesideRequest(scenario: Scenario): Script {
    const [owner, heir] = [ownerIn(scenario), someone(scenario)];
    const request = by(heir, 'requestOwnershipHandover');
    yield request;
    const examples = [request, by(owner, 'transferOwnership', heir), by(owner, 'grantRoles', heir, someMask(scenario))];
    yield* scenario.added.tryLike(examples.map((example) => [example]));
  }

  /** The owner leaves while a request is open. */
  function* abdication(scenario: Scenario): Script {
    const [owner, heir] = [ownerIn(scenario), someone(scenario)];
    yield by(heir, 'requestOwnershipHandover');
    yield by(heir, 'renounceOwnership');
    yield by(owner, 'renounceOwnership');
    yield by(owner, 'completeOwnershipHandover', heir);
    yield by(owner, 'grantRoles', heir, ADMIN);
    yield by(heir, 'cancelOwnershipHandover');
    yield* carryOn(scenario);
  }

  /** Bits are granted and taken away one at a time, so that each call has some to leave alone. */
  function eachFunction(scenario: Scenario): Script {
    const [owner, one, other] = [ownerIn(scenario), someone(scenario), someone(scenario)];
    return everyError(scenario, [
      by(owner, 'grantRoles', one, 1n),
      by(owner, 'grantRoles(address[],uint256)', [other, one], 6n),
      by(owner, 'grantRoles(address[],uint256)', [], 1n),
      by(one, 'renounceRoles', 4n),
      by(owner, 'revokeRoles(address[],uint256)', [one, other], 2n),
      by(owner, 'revokeRoles', one, 1n),
      by(owner, 'transferOwnership', owner),
    ]);
  }

  const roleChanges = [grantRolesToAll, revokeRolesFromAll, renounceRoles].map((builder) =>
    restoring(mutated(builder, 3)),
  );
  return {
    grantRoles,
    revokeRoles,
    transferOwnership,
    flows: [
      ...roleChanges.map((flow) => [0.15, flow] as const),
      [0.15, reading(views)],
      [0.2, handover],
      [0.03, abdication],
      ...forAdded(contract, [[1, addedBesideRequest]]),
    ],
    *survey(scenario) {
      yield* lastSecond(scenario);
      yield* restoring(eachFunction)(scenario);
      yield* handover(scenario);
      yield* views(scenario);
      yield* abdication(scenario);
    },
  };
}
