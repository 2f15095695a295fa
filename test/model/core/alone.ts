/** A system of one made-up contract, named `it`. */
import { Random } from '../../../model/core/generate/random.ts';
import { Scenario } from '../../../model/core/generate/scenario.ts';
import { toAddress } from '../../../model/core/values.ts';
import { accounts, defineSystem, predict, startingWorld } from '../../../model/index.ts';

export function worldOf(model) {
  const system = defineSystem({
    accounts,
    outsider: accounts.outsider,
    plainAccounts: [accounts.user1],
    contracts: { it: { model, deployer: toAddress(0xd0_0000n), role: { title: 'contract', testedWith: 'it' } } },
  });
  return startingWorld(system.usualSetup, system);
}

export const callTo = (name, ...args) => ({ from: accounts.user1, call: `it.${name}`, args, value: 0n });

export const scenarioIn = (world, index = 0) => new Scenario(new Random(1, index), world.system.subjects, world);

/** Takes a flow's steps on the model. @returns the calls, each with its time and its outcome. */
export function play(scenario, flow) {
  const calls = [];
  for (const offer of flow(scenario)) {
    const step = offer.candidate ?? offer;
    const { world, outcome } = predict(scenario.world, step);
    scenario.world = world;
    if ('call' in step) calls.push({ ...step, time: world.timestamp, ok: outcome.ok });
  }
  return calls;
}
