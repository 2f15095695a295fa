/** Puts an exported test together, from the parts that many tests share to its own steps. */
import path from 'node:path';
import type { Deployment } from '../deploy/deploy.ts';
import { beaconOwnerIn } from '../deploy/beacons.ts';
import { BUILDER } from '../deploy/deployer.ts';
import { identityOf } from '../lockstep/divergence.ts';
import { DeploymentWriter } from './deployment.ts';
import { addressLiteral, Expressions } from './expressions.ts';
import { Identifiers } from './identifiers.ts';
import { nameIds } from './ids.ts';
import type { FoundryTest, Part } from './parts.ts';
import type { Replayed } from './replayed.ts';
import { callsTo, UNLESS_ENDED } from './routine.ts';
import { scriptOf } from './script.ts';
import { identifiersIn, probeSourcesOf, runtimeSource } from './sources.ts';
import { block, comment, spaced } from './text.ts';

function introduction({ file, trace, target, divergence }: Replayed): string[] {
  const where = divergence?.during ?? `step ${divergence?.step}`;
  const upgraded = Object.keys(target.upgrade).join(', ');
  return [
    ...(trace.title === undefined ? [] : [`Title: ${trace.title}`]),
    `Written by \`lockstep export\` from ${path.basename(file)}. Every expected value is the model's.`,
    `The build that it was exported from ${divergence ? `fails at ${where} (${identityOf(divergence)})` : 'passes'}.`,
    ...(upgraded ? [`Up to the upgrade step, these are always the embedded first build: ${upgraded}.`] : []),
  ].map(comment);
}

/**
 * @param subjects The contracts that the project must have.
 * @throws InapplicableStep
 */
export async function foundryTestOf(replayed: Replayed, subjects: readonly string[]): Promise<FoundryTest> {
  const { file, target, started } = replayed;
  const probes = probeSourcesOf(target.system);
  const included = [runtimeSource(), ...probes.map(({ text }) => text)];
  const identifiers = new Identifiers(included.flatMap(identifiersIn));
  const expressions = new Expressions(target.upgraded, identifiers);
  const writer = new DeploymentWriter(target, expressions, identifiers);
  const deployment = started.deployment as Deployment;
  const { start, startingState, steps, finalState, longChecks } = await scriptOf(replayed, deployment, expressions);
  const deploying = writer.functions(deployment);

  const runtime = spaced([
    [
      `address constant BUILDER = ${addressLiteral(BUILDER)};`,
      `address constant BEACON_OWNER = ${addressLiteral(beaconOwnerIn(target.system))};`,
      `address constant OUTSIDER = ${addressLiteral(target.system.definition.outsider)};`,
    ],
    ...included.map((text) => [text]),
  ]);
  const shared: Part[] = [{ name: 'Runtime', lines: runtime }];
  let bases = ['LockstepTest', ...probes.map(({ contract }) => contract)].join(', ');
  function share(name: string, members: readonly (readonly string[])[], constants: readonly string[] = []): void {
    if (members.length === 0) return;
    const contract = identifiers.claim(`Lockstep${name}`);
    shared.push({
      name,
      lines: spaced([constants, block(`abstract contract ${contract} is ${bases}`, spaced(members))]),
    });
    bases = contract;
  }

  share('Bundled', writer.embedded.bundled);
  share('Build', writer.embedded.built);
  share(
    'World',
    [
      block('function setUp() external', ['deployWorld();', ...callsTo(start)]),
      deploying,
      ...[...start, startingState].map(({ lines }) => lines),
    ],
    spaced([writer.settings(), expressions.declarations]),
  );
  const own = [...steps, finalState].map(({ lines }) => lines);
  const checks = longChecks.map(({ lines }) => lines);
  const { declarations, named } = nameIds([...own, ...checks].flat(), shared, replayed, identifiers);
  if (checks.length > 0) share('Checks', [declarations, ...checks.map(named)]);

  const members = spaced([
    checks.length > 0 ? [] : declarations,
    block('function runTrace() internal override', [
      ...writer.requirements(subjects),
      ...(start.some(({ mayEnd }) => mayEnd) ? [UNLESS_ENDED] : []),
      ...callsTo([...steps, finalState]),
    ]),
    ...own.map(named),
  ]);
  const name = identifiers.claim(`Lockstep_${path.basename(file, '.json')}`);
  return {
    introduction: introduction(replayed),
    shared,
    contract: ['/// forge-config: default.isolate = true', ...block(`contract ${name} is ${bases}`, members)],
  };
}
