/** Builds of the timelock from OpenZeppelin's releases, each of which is installed under an alias. */
import fs from 'node:fs';
import path from 'node:path';
import { protocolTargets } from '../../../tools/solidity/bundled.ts';
import { compile } from '../../../tools/solidity/compile.ts';
import { cachedFolder } from '../../../tools/solidity/folders.ts';
import type { Sources } from '../../../tools/solidity/sources.ts';
import type { Target } from '../../../tools/solidity/target.ts';
import { toolchainModules } from './shell.ts';
import { solidity } from './sources.ts';

export const RELEASES = ['5.0', '5.1', '5.2', '5.3', '5.4', '5.5', '5.6', '5.7'] as const;

/** The upgradeable one is wrapped as the bundled one is, which disables its initializers. */
const TARGETS = {
  plain: { name: 'TimelockController', file: '@openzeppelin/contracts/governance/TimelockController.sol' },
  upgradeable: protocolTargets.timelock,
} as const satisfies Record<string, Target>;

export type Style = keyof typeof TARGETS;

/** Before 5.1, OpenZeppelin leaves `initialize` to the contract that inherits from it. */
function wrapperFor(release: string): Sources {
  if (release >= '5.1') return {};
  const [parameter, argument] = release >= '4.8' ? [', address admin', ', admin'] : ['', ''];
  return {
    [TARGETS.upgradeable.file]:
      solidity(`import {TimelockControllerUpgradeable} from "@openzeppelin/contracts-upgradeable/governance/TimelockControllerUpgradeable.sol";
      contract TimelockController is TimelockControllerUpgradeable {
        constructor() ${release >= '4.6' ? '{ _disableInitializers(); }' : 'initializer {}'}
        function initialize(uint256 minDelay, address[] memory proposers, address[] memory executors${parameter})
          external initializer { __TimelockController_init(minDelay, proposers, executors${argument}); }
      }`),
  };
}

export function packageSources(alias: string, name: string): Sources {
  const root = path.join(toolchainModules, alias);
  const files = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.sol'));
  const entries = files.map((file) => [
    `${name}/${file.replaceAll(path.sep, '/')}`,
    fs.readFileSync(path.join(root, file), 'utf8'),
  ]);
  return Object.fromEntries(entries);
}

export function releaseSources(release: string): Sources {
  return {
    ...packageSources(`openzeppelin-${release}`, '@openzeppelin/contracts'),
    ...packageSources(`openzeppelin-upgradeable-${release}`, '@openzeppelin/contracts-upgradeable'),
  };
}

interface Changes {
  /** Rewrites the source of OpenZeppelin's timelock. */
  edit?(source: string): string;
  readonly settings?: Target['settings'];
}

/** A folder that holds just the timelock. */
export async function timelockBuild(release: string, style: Style, { edit, settings }: Changes = {}): Promise<string> {
  const sources = Object.entries(releaseSources(release)).map(([file, text]) => [
    file,
    edit && /\/TimelockController(Upgradeable)?\.sol$/.test(file) ? edit(text) : text,
  ]);
  const overrides: Sources = { ...Object.fromEntries(sources), ...wrapperFor(release) };
  return cachedFolder(await compile([{ ...TARGETS[style], overrides, ...(settings && { settings }) }]));
}
