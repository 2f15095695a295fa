/** The Solidity files that go into an exported test as they are. */
import fs from 'node:fs';
import path from 'node:path';
import { arrayOf } from '../../model/core/abi.ts';
import { remembering } from '../../model/core/remembering.ts';
import { ModelError } from '../../model/core/revert.ts';
import type { System } from '../../model/core/system.ts';
import { packageRoot } from '../package-root.ts';

const read = (file: string): string => fs.readFileSync(path.resolve(packageRoot, file), 'utf8').trimEnd();

const codeIn = (source: string): string => source.replace(/"(\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g, ' ');

export const runtimeSource = (): string => read('harness/export/runtime.sol');

export const identifiersIn = (source: string): string[] => codeIn(source).match(/[A-Za-z_$][\w$]*/g) ?? [];

export interface ProbeSource {
  readonly text: string;
  /** The contract to inherit from. */
  readonly contract: string;
  /** The probes that a test can ask. */
  readonly probes: readonly string[];
}

function probeSource(owner: string, file: string, probes: readonly string[]): ProbeSource {
  const place = `${owner}: probesInSolidity: ${file}`;
  if (!fs.statSync(path.resolve(packageRoot, file), { throwIfNoEntry: false })?.isFile())
    throw new ModelError(`${place}: no such file. Give a file of your own by its absolute path.`);
  const text = read(file);
  const code = codeIn(text);
  const contract = /\babstract contract (\w+) is LockstepCalls\b/.exec(code)?.[1];
  if (contract === undefined) throw new ModelError(`${place}: must hold an "abstract contract NAME is LockstepCalls"`);
  const functions = Array.from(code.matchAll(/\bfunction\s+([\w$]+)/g), ([, name]) => name);
  return { text, contract, probes: probes.filter((name) => functions.includes(name)) };
}

export const probeSourcesOf = remembering((system: System): ProbeSource[] =>
  system.observations.flatMap(([{ name }, { probes = {}, probesInSolidity }]) => {
    // Only a value that has a literal can be passed.
    const simple = Object.entries(probes).filter(([, { inputs }]) =>
      inputs.every((input) => !arrayOf(input) && !input.components),
    );
    const names = simple.map(([probe]) => probe);
    return probesInSolidity === undefined ? [] : [probeSource(name, probesInSolidity, names)];
  }),
);

/** The probes that exist only in TypeScript. */
export const probesLeftOut = remembering((system: System): string[] =>
  [...system.probes.keys()].filter((name) => !probeSourcesOf(system).some(({ probes }) => probes.includes(name))),
);
