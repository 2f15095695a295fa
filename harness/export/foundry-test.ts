// @ts-nocheck
/** Puts an exported test together: what a reader wants comes first, and the machinery last. */
import fs from 'node:fs';
import path from 'node:path';
import { addresses, constants } from '../../model/names.ts';
import type { Subject } from '../build/build.ts';
import { BUILDER } from '../deploy/deploy.ts';
import { type Divergence, identityOf } from '../lockstep/divergence.ts';
import type { Target } from '../lockstep/target.ts';
import { packageRoot } from '../package-root.ts';
import type { Trace } from '../trace/trace.ts';
import { deployment, settings } from './deployment.ts';
import { addressLiteral } from './expressions.ts';
import { type Routine, scriptOf } from './script.ts';
import { block, comment, identifier, spaced } from './text.ts';

const RUNTIME_FILE = path.join(packageRoot, 'harness', 'export', 'runtime.sol');

export interface Exported {
  readonly file: string;
  readonly trace: Trace;
  readonly target: Target;
  /** The contracts that the project must have. */
  readonly subjects: readonly Subject[];
  /** How the target fails the trace, if it does. */
  readonly divergence: Divergence | undefined;
}

function introduction({ file, trace, target, divergence }: Exported): string[] {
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

const NAMES = [
  ...Object.entries({ ...addresses, builder: BUILDER }).map(
    ([name, address]) => `address constant ${name} = ${addressLiteral(address)};`,
  ),
  ...Object.entries(constants).map(([name, word]) => `bytes32 constant ${name} = ${word};`),
];

const callsTo = (routines: readonly Routine[]): string[] => routines.map(({ name }) => `${name}();`);

/** @throws InapplicableStep */
export function formatFoundryTest(exported: Exported): string {
  const { file, trace, target, subjects, divergence } = exported;
  const { start, steps, finalState } = scriptOf(trace, target, divergence);
  const members = spaced([
    block('function test_projectBuild() external', [
      'vm.skip(isEmbedded, "this project has none of the contracts");',
      'runTrace();',
    ]),
    block('function test_embeddedBuild() external', [
      'vm.skip(!isEmbedded, "this project has its own contracts");',
      'runTrace();',
    ]),
    block('function runTrace() internal', [
      ...callsTo(steps),
      'expectLockedImplementations();',
      ...callsTo([finalState]),
    ]),
    ...steps.map(({ lines }) => lines),
    block('function setUp() external', ['deployWorld();', ...callsTo(start)]),
    ...[...start, finalState].map(({ lines }) => lines),
    deployment(target, trace.setup, subjects),
  ]);
  const name = identifier('Lockstep', path.basename(file, '.json'));
  return spaced([
    ['// SPDX-License-Identifier: UNLICENSED', 'pragma solidity ^0.8.20;'],
    introduction(exported),
    settings(target),
    NAMES,
    [fs.readFileSync(RUNTIME_FILE, 'utf8').trimEnd()],
    ['/// forge-config: default.isolate = true', ...block(`contract ${name} is LockstepTest`, members), ''],
  ]).join('\n');
}
