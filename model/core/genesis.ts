/** How the world that a trace starts from comes about: deployment, and then the genesis steps. */
import { predictCreation, tryPredict } from './predict.ts';
import { ModelError, Revert } from './revert.ts';
import { type Call, type Setup, targetOf } from './steps.ts';
import type { System } from './system.ts';
import { blankWorld, type World } from './world.ts';

/** The steps that follow deployment, without those that the rules of this build would refuse. */
export function genesisOf(deployed: World, setup: Setup): { steps: Call[]; world: World } {
  const { system } = deployed;
  const isLeftAlone = (step: Call): boolean => {
    const member = system.at(targetOf(system, step));
    return member?.isSubject === true && (!setup.initialize || setup.deployWith?.[member.name] !== undefined);
  };
  let world = deployed;
  const steps = (system.definition.genesis?.(setup, deployed) ?? []).filter((step) => {
    const prediction = isLeftAlone(step) ? undefined : tryPredict(world, step);
    world = prediction?.world ?? world;
    return prediction?.outcome.ok;
  });
  return { steps, world };
}

/** The world in which a trace's first step runs, if every contract is deployed in the usual way. */
export function usualWorld(system: System, setup: Setup = system.usualSetup): World {
  let world = blankWorld(system);
  for (const member of system.members.values()) {
    const isLeftOut = member.isSubject && !setup.initialize;
    const args = setup.deployWith?.[member.name] ?? (isLeftOut ? undefined : member.placement.args?.(setup));
    const creation = member.creations.find(({ inputs }) => inputs.length === args?.length);
    const created = args && creation ? predictCreation(world, member, creation, args) : world;
    if (created instanceof Revert) throw new ModelError(`${member.name}: deployment reverts with ${created.error}`);
    world = created;
  }
  return genesisOf(world, setup).world;
}
