/** A Foundry project that builds offline, with npm's solc. Its settings are otherwise forge's defaults. */
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';
import { forgeBinary } from '../../../tools/bench/peer/forge.ts';
import { solcVersion } from '../../../tools/solidity/solc.ts';
import type { Sources } from '../../../tools/solidity/sources.ts';
import { cachedProject, execute, solcPackage, succeed, writeFiles } from './shell.ts';
import { isPackaged } from './sources.ts';

const ANSWERS = path.join(packageRoot, '.cache', 'toolchains', `solc-${solcVersion}`);

/**
 * Presents solc-js to forge as a native solc. Forge asks for the version at every launch, so that loads nothing.
 * It keeps the answer to each input, so a project can start clean and still build quickly.
 */
const SOLC = `#!/usr/bin/env node
if (process.argv.includes('--version')) console.log('Version: ${solcVersion}+commit.00000000.Linux.g++');
else {
  const fs = require('node:fs');
  const input = fs.readFileSync(0, 'utf8');
  const folder = ${JSON.stringify(ANSWERS)};
  const file = folder + '/' + require('node:crypto').createHash('sha256').update(input).digest('hex');
  if (!fs.existsSync(file)) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(file + process.pid, require(${JSON.stringify(solcPackage)}).compile(input));
    fs.renameSync(file + process.pid, file);
  }
  process.stdout.write(fs.readFileSync(file));
}
`;

const CONFIG = `[profile.default]
src = "contracts"
solc = "./solc.cjs"
offline = true
threads = 1
remappings = ["@openzeppelin/=lib/@openzeppelin/", "solady/=lib/solady/"]
lint.lint_on_build = false
`;

interface SuiteResult {
  readonly test_results: Record<string, { readonly status: string; readonly reason: string | null }>;
}

/** The environment in which a project with its own foundry.toml builds offline. */
export function offlineForge(folder: string): NodeJS.ProcessEnv {
  const solc = path.join(folder, 'solc.cjs');
  fs.writeFileSync(solc, SOLC, { mode: 0o755 });
  const PATH = [path.dirname(forgeBinary()), process.env.PATH].join(path.delimiter);
  return { PATH, FOUNDRY_SOLC: solc, FOUNDRY_OFFLINE: 'true', FOUNDRY_LINT_LINT_ON_BUILD: 'false' };
}

export class FoundryProject {
  readonly root: string;
  readonly out: string;

  /** @param name That of a project in the cache, which starts empty, or the absolute path of a folder. */
  constructor(name: string, settings = '') {
    this.root = path.isAbsolute(name) ? name : cachedProject(name);
    this.out = path.join(this.root, 'out');
    writeFiles(this.root, { 'foundry.toml': CONFIG + settings, 'solc.cjs': SOLC });
    fs.chmodSync(path.join(this.root, 'solc.cjs'), 0o755);
  }

  /** Replaces all but the exported tests. */
  setSources(sources: Sources): void {
    for (const folder of ['contracts', 'lib'])
      fs.rmSync(path.join(this.root, folder), { recursive: true, force: true });
    const placed = Object.entries(sources).map(([file, text]) => [isPackaged(file) ? `lib/${file}` : file, text]);
    writeFiles(this.root, Object.fromEntries(placed));
  }

  testFile(name: string): string {
    return path.join(this.root, 'test', `${name}.t.sol`);
  }

  build(...flags: string[]): void {
    succeed(this.root, [forgeBinary(), 'build', '--root', '.', ...flags]);
  }

  /** `passes NAME` if just the test of that name ran and passed, or else `fails: REASON`. */
  verdictOf(name: string): string {
    const flags = ['--root', '.', '--json', '--match-path', `test/${name}.t.sol`];
    const { stdout, output } = execute(this.root, [forgeBinary(), 'test', ...flags]);
    if (!stdout.startsWith('{')) throw new Error(output);
    return Object.values(JSON.parse(stdout) as Record<string, SuiteResult>)
      .flatMap((suite) => Object.entries(suite.test_results))
      .filter(([, { status }]) => status !== 'Skipped')
      .map(([test, { status, reason }]) => (status === 'Success' ? `passes ${test}` : `fails: ${reason}`))
      .join('\n');
  }
}
