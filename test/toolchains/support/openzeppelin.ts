/** Builds of the timelock from OpenZeppelin's releases, each of which is installed under an alias. */
import fs from 'node:fs';
import path from 'node:path';
import { protocolTargets } from '../../../tools/solidity/bundled.ts';
import { compile } from '../../../tools/solidity/compile.ts';
import { addMember, applyEdit } from '../../../tools/solidity/edits.ts';
import { cachedFolder } from '../../../tools/solidity/folders.ts';
import { readSource, type Sources } from '../../../tools/solidity/sources.ts';
import type { Target } from '../../../tools/solidity/target.ts';
import { toolchainModules } from './shell.ts';

export const RELEASES = ['5.0', '5.1', '5.2', '5.3', '5.4', '5.5', '5.6', '5.7'] as const;

/** The upgradeable one is wrapped as the bundled one is, which disables its initializers. */
const TARGETS = {
  plain: { name: 'TimelockController', file: '@openzeppelin/contracts/governance/TimelockController.sol' },
  upgradeable: protocolTargets.timelock,
} as const satisfies Record<string, Target>;

export type Style = keyof typeof TARGETS;

/** Before 5.1, OpenZeppelin leaves `initialize` to the contract that inherits from it. */
function wrapperFor(release: string): Sources {
  const { file } = TARGETS.upgradeable;
  const initialize = addMember(`
    function initialize(uint256 minDelay, address[] memory proposers, address[] memory executors, address admin)
      external initializer { __TimelockController_init(minDelay, proposers, executors, admin); }`);
  return ['4.9', '5.0'].includes(release) ? { [file]: applyEdit(readSource(file), initialize) } : {};
}

function packageSources(alias: string, name: string): Sources {
  const root = path.join(toolchainModules, alias);
  const files = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.sol'));
  const entries = files.map((file) => [
    `${name}/${file.replaceAll(path.sep, '/')}`,
    fs.readFileSync(path.join(root, file), 'utf8'),
  ]);
  return Object.fromEntries(entries);
}

/** A folder that holds just the timelock. */
export async function timelockBuild(release: string, style: Style): Promise<string> {
  const overrides = {
    ...packageSources(`openzeppelin-${release}`, '@openzeppelin/contracts'),
    ...packageSources(`openzeppelin-upgradeable-${release}`, '@openzeppelin/contracts-upgradeable'),
    ...wrapperFor(release),
  };
  return cachedFolder(await compile([{ ...TARGETS[style], overrides }]));
}
