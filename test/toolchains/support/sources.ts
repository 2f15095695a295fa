/** Solidity sources for the projects that forge and Hardhat build. */
import { type ProtocolContract, protocolTargets } from '../../../tools/solidity/bundled.ts';
import { editedTarget } from '../../../tools/solidity/edits.ts';
import { collectSources, type Sources } from '../../../tools/solidity/sources.ts';
import type { Target } from '../../../tools/solidity/target.ts';
import type { Variant } from '../../../tools/solidity/variants.ts';

export function solidity(body: string): string {
  return `// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n${body}\n`;
}

/** The targets' files and their imports. A file that one of them edits is edited for all. */
export function sourcesOf(targets: readonly Target[]): Sources {
  const overrides: Sources = Object.assign({}, ...targets.map((target) => target.overrides));
  return Object.assign({}, ...targets.map(({ file }) => collectSources(file, overrides)));
}

export function protocolSources(variant: Variant = {}): Sources {
  const contracts = Object.keys(protocolTargets) as ProtocolContract[];
  return sourcesOf(contracts.map((contract) => editedTarget(contract, variant[contract] ?? [])));
}

export const isPackaged = (file: string): boolean => /^(@openzeppelin|solady)\//.test(file);
