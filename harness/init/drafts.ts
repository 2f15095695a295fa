/** Looks at a build, and deploys it once, to learn what a config should say about each contract. */
import { decodeAnswer, encodeCall } from '../../model/core/coding.ts';
import type { Member } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import { START_TIME } from '../../model/core/world.ts';
import { contractNameOf } from '../build/artifact-file.ts';
import type { Artifact } from '../build/build.ts';
import { choiceFor } from '../build/choose.ts';
import type { BuildFolder } from '../build/folder.ts';
import { Chain } from '../chain/chain.ts';
import { isStorage } from '../chain/slots.ts';
import type { Project } from '../commands/project.ts';
import { loadBuilds, scopeOfSuite } from '../commands/scope.ts';
import { deploy, FaultyDeployment } from '../deploy/deploy.ts';
import { otherInitializers } from '../deploy/ways.ts';
import { targetOf } from '../lockstep/target.ts';
import { type Addition, additionsOf } from './additions.ts';
import { type Draft, zeroOf } from './source.ts';

function choiceOf({ file }: Artifact, folder: BuildFolder | undefined): string {
  const found = folder?.named(contractNameOf(file)).find((one) => one.file === file);
  return folder && found ? choiceFor(found, folder) : file;
}

/** The getters that can stand for a state field: they answer, and look neither at the clock nor at another's storage. */
async function storedGetters(chain: Chain, member: Member, additions: readonly Addition[]): Promise<Addition[]> {
  const getters: Addition[] = [];
  for (const fn of additions.filter((one) => zeroOf(one) !== undefined)) {
    const { answer, expiry, slots } = await chain.inspect((sandbox) =>
      sandbox.view(member.address, encodeCall(fn, [])),
    );
    const isOwn = slots.every((slot) => slot.address === member.address || !isStorage(slot));
    if (answer.ok && decodeAnswer(fn, answer.data) !== undefined && expiry === undefined && isOwn) getters.push(fn);
  }
  return getters;
}

/** @throws InputError if a contract cannot be chosen, or cannot be deployed without a config. */
export async function draftsFor(project: Project, suite?: string): Promise<{ system: System; drafts: Draft[] }> {
  const scope = scopeOfSuite(project, suite);
  const data = { ...loadBuilds(project, [scope]), engine: 'fast', strictWrites: false } as const;
  const target = targetOf(project.config.system, data);
  const { system, build } = target;
  const chain = await Chain.create(target.engine, START_TIME);
  // That is a finding, which a run reports.
  const deployment = await deploy(chain, target, system.usualSetup).catch((thrown: unknown) =>
    thrown instanceof FaultyDeployment ? undefined : Promise.reject(thrown),
  );

  const drafts: Draft[] = [];
  for (const member of system.members.values()) {
    const { name, placement } = member;
    const artifact = build[name] as Artifact;
    if (artifact.bundled || !project.builds.isNeeded(name, scope.subjects)) continue;
    const way = deployment?.contracts.find((contract) => contract.name === name)?.way;
    const additions = member.isSubject ? additionsOf(member, artifact) : [];
    drafts.push({
      name,
      contract: choiceOf(artifact, project.builds.folder),
      way,
      isWayOptional: way?.source === 'usual' || otherInitializers(member).length > 0,
      additions,
      ...(placement.bundled === undefined && {
        skeleton: { getters: await storedGetters(chain, member, additions), takesEther: member.hasReceive },
      }),
    });
  }
  return { system, drafts };
}
