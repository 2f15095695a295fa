/** What the figures were measured on. */
import { createRequire } from 'node:module';
import os from 'node:os';
import { canPin } from './launch.ts';
import type { Settings } from './section.ts';

const require = createRequire(import.meta.url);

export function preamble({ seed }: Settings): string[] {
  const { version, dependencies, devDependencies } = require('lockstep/package.json') as {
    version: string;
    dependencies: Record<string, string>;
    devDependencies: Record<string, string>;
  };
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
  const facts = [
    `Hardware: ${os.cpus()[0]?.model ?? 'unknown processor'}, ${os.availableParallelism()} core(s), ` +
      `${memory}, ${os.type()} ${os.arch()}.`,
    `Versions: Lockstep ${version}, Node ${process.versions.node}, @ethereumjs/vm ${dependencies['@ethereumjs/vm']}, ` +
      `forge ${devDependencies['@foundry-rs/forge']}, solc ${devDependencies.solc}.`,
    `Seed ${seed}, one process at a time. ` +
      (canPin
        ? '"One core" is enforced with taskset.'
        : 'There is no taskset here, so "one core" means only one worker.'),
    'The peer is a Foundry invariant suite, and checks only the documented invariants. Lockstep also compares the ' +
      'outcome, logs and state of every step with its model.',
  ];
  return ['# Benchmark', facts.map((fact) => `- ${fact}`).join('\n')];
}
