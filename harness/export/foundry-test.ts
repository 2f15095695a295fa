/** Puts an exported test together: what a reader wants comes first, and the machinery last. */
import path from 'node:path';
import type { Deployment } from '../deploy/deploy.ts';
import { beaconOwnerIn } from '../deploy/beacons.ts';
import { BUILDER } from '../deploy/deployer.ts';
import { identityOf } from '../lockstep/divergence.ts';
import { DeploymentWriter } from './deployment.ts';
import { addressLiteral, Expressions } from './expressions.ts';
import { Identifiers } from './identifiers.ts';
import type { Replayed } from './replayed.ts';
import { type Routine, scriptOf } from './script.ts';
import { identifiersIn, probeSourcesOf, runtimeSource } from './sources.ts';
import { block, comment, spaced } from './text.ts';

function introduction({ file, trace, target, divergence }: Replayed): string[] {
  const where = divergence?.during ?? `step ${divergence?.step}`;
  const upgraded = Object.keys(target.upgrade).join(', ');
  const paragraphs = [
    ...(trace.title === undefined ? [] : [[`Title: ${trace.title}`]]),
    [
      `Written by \`lockstep export\` from ${path.basename(file)}. Every expected value is the model's.`,
      `The build that it was exported from ${divergence ? `fails at ${where} (${identityOf(divergence)})` : 'passes'}.`,
    ],
    [
      "One of the two tests runs, and the other is skipped. test_projectBuild tests this project's own contracts.",
      'test_embeddedBuild tests the copies in this file, and only in a project that has none of the contracts.',
    ],
    upgraded ? [`Up to the upgrade step, these are always the embedded first build: ${upgraded}.`] : [],
  ];
  return spaced(paragraphs).map((line) => comment(line).trimEnd());
}

const UNLESS_ENDED = 'if (hasEnded) return;';

const callsTo = (routines: readonly Routine[]): string[] =>
  routines.flatMap(({ name, mayEnd }) => [`${name}();`, ...(mayEnd ? [UNLESS_ENDED] : [])]);

/**
 * @param subjects The contracts that the project must have.
 * @throws InapplicableStep
 */
export function formatFoundryTest(replayed: Replayed, subjects: readonly string[]): string {
  const { file, target, started } = replayed;
  const probes = probeSourcesOf(target.system);
  const included = [runtimeSource(), ...probes.map(({ text }) => text)];
  const identifiers = new Identifiers(included.flatMap(identifiersIn));
  const expressions = new Expressions(target.upgraded, identifiers);
  const writer = new DeploymentWriter(target, subjects, expressions, identifiers);
  const deployment = started.deployment as Deployment;
  const { start, steps, finalState } = scriptOf(replayed, deployment, expressions);
  const members = spaced([
    block('function test_projectBuild() external', [
      'vm.skip(isEmbedded, "this project has none of the contracts");',
      'runTrace();',
      'expectLockedImplementations();',
    ]),
    block('function test_embeddedBuild() external', [
      'vm.skip(!isEmbedded, "this project has its own contracts");',
      'runTrace();',
      'expectLockedImplementations();',
    ]),
    block('function runTrace() internal', [
      ...(start.some(({ mayEnd }) => mayEnd) ? [UNLESS_ENDED] : []),
      ...callsTo([...steps, finalState]),
    ]),
    ...steps.map(({ lines }) => lines),
    block('function setUp() external', ['deployWorld();', ...callsTo(start)]),
    ...[...start, finalState].map(({ lines }) => lines),
    writer.functions(deployment),
  ]);
  const name = identifiers.claim(`Lockstep_${path.basename(file, '.json')}`);
  const bases = ['LockstepTest', ...probes.map(({ contract }) => contract)].join(', ');
  return spaced([
    ['// SPDX-License-Identifier: UNLICENSED', 'pragma solidity ^0.8.20;'],
    introduction(replayed),
    writer.settings(),
    [
      ...expressions.declarations,
      `address constant BUILDER = ${addressLiteral(BUILDER)};`,
      `address constant BEACON_OWNER = ${addressLiteral(beaconOwnerIn(target.system))};`,
      `address constant OUTSIDER = ${addressLiteral(target.system.definition.outsider)};`,
    ],
    ...included.map((text) => [text]),
    ['/// forge-config: default.isolate = true', ...block(`contract ${name} is ${bases}`, members), ''],
  ]).join('\n');
}
