/** Users' projects outside the checkout, built by forge and tested through the command line. */
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';
import { collectSources, type Sources } from '../../../tools/solidity/sources.ts';
import { folderWith } from '../../harness/trace/scratch.ts';
import { FoundryProject } from './foundry.ts';
import { execute, type Finished } from './shell.ts';
import { solidity } from './sources.ts';

const TIMELOCKS = fs.readFileSync(path.join(packageRoot, 'test', 'toolchains', 'Timelocks.sol'), 'utf8');

/** One contract of `Timelocks.sol`, with the free functions and the imports that it uses. */
export function timelockCase(name: string): Sources {
  const contract = new RegExp(`^contract ${name} [^]*?^}`, 'm').exec(TIMELOCKS)?.[0];
  if (contract === undefined) throw new Error(`Timelocks.sol has no ${name}`);
  const helpers = [...TIMELOCKS.matchAll(/^import \{(\w+)\}[^]*?;|^function (\w+)[^]*?^}/gm)]
    .filter(([, imported, free]) => new RegExp(`\\b${imported ?? free}\\b`).test(contract))
    .map(([text]) => text);
  const file = `contracts/${name}.sol`;
  return collectSources(file, { [file]: solidity([...helpers, contract].join('\n')) });
}

export function builtProject(sources: Sources, settings?: string): FoundryProject {
  const project = new FoundryProject(folderWith(), settings);
  project.setSources(sources);
  project.build();
  return project;
}

export function lockstep({ root }: FoundryProject, ...args: readonly string[]): Finished {
  return execute(root, [process.execPath, path.join(packageRoot, 'bin', 'lockstep.js'), ...args]);
}
