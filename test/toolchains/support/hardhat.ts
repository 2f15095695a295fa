/** A Hardhat project that builds offline, with npm's solc. */
import fs from 'node:fs';
import path from 'node:path';
import { solcVersion } from '../../../tools/solidity/solc.ts';
import type { Sources } from '../../../tools/solidity/sources.ts';
import { cachedProject, solcPackage, succeed, toolchainModules, writeFiles } from './shell.ts';
import { isPackaged } from './sources.ts';

const CONFIG = `const { subtask } = require('hardhat/config');
const { TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD } = require('hardhat/builtin-tasks/task-names');

const compilerPath = ${JSON.stringify(path.join(solcPackage, 'soljson.js'))};
const version = '${solcVersion}';
subtask(TASK_COMPILE_SOLIDITY_GET_SOLC_BUILD, async () => ({ compilerPath, isSolcJs: true, version, longVersion: version }));

module.exports = { solidity: { version, settings: { evmVersion: 'cancun' } } };
`;

/** @returns the `artifacts` folder. Packages come from the checkout's `node_modules`, which lies above the project. */
export function buildWithHardhat(name: string, sources: Sources): string {
  // Unlike forge, Hardhat removes the artifacts of contracts that are gone.
  const root = cachedProject(name, ['artifacts', 'cache']);
  const own = Object.fromEntries(Object.entries(sources).filter(([file]) => !isPackaged(file)));
  writeFiles(root, { ...own, 'package.json': '{"private": true}', 'hardhat.config.js': CONFIG });
  const hardhat = path.join(root, 'node_modules', 'hardhat');
  fs.mkdirSync(path.dirname(hardhat));
  fs.symlinkSync(path.join(toolchainModules, 'hardhat'), hardhat, 'junction');
  succeed(root, [process.execPath, path.join(hardhat, 'internal', 'cli', 'bootstrap.js'), 'compile']);
  return path.join(root, 'artifacts');
}
