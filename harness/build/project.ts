/** Foundry and Hardhat projects: where they write their artifacts, and how they are built. */
import fs from 'node:fs';
import path from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import { InputError } from '../errors.ts';
import { isFolder, MEBIBYTE, readText } from '../files.ts';
import { shellWord } from '../printable.ts';
import { isObject } from '../trace/fields.ts';
import { optional } from './provenance.ts';

export const BUILD_INFO = 'build-info';
const HARDHAT_CONFIGS = ['ts', 'js', 'cjs', 'mjs', 'cts', 'mts'].map((extension) => `hardhat.config.${extension}`);

/** Source folders, relative to the project's root. */
export interface Layout {
  readonly sources: readonly string[];
  readonly dependencies: readonly string[];
  readonly tests: readonly string[];
  readonly scripts: readonly string[];
}

/** A folder that a project's build writes to. */
export interface Output {
  readonly root: string;
  readonly folder: string;
  /** False for the Foundry profiles that are not selected. */
  readonly isActive: boolean;
  readonly layout?: Layout;
  /** The folder that a build compiles whole, if it is known. */
  readonly sourceFolder: string | undefined;
  /** Patterns of the files that a build leaves out. */
  readonly skipped: readonly string[];
  readonly build: string;
  /** Also removes the artifacts of contracts that no longer exist. */
  readonly cleanBuild: string;
}

export function ancestorsOf(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

function readProfiles(file: string): unknown {
  try {
    return parseToml(readText(file, MEBIBYTE), { integersAsBigInt: 'asNeeded' }).profile;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new InputError(`${file}: line ${error.line}: ${error.message.split('\n')[0]}`);
  }
}

function foundryOutputs(root: string): Output[] {
  const file = path.join(root, 'foundry.toml');
  if (!fs.existsSync(file)) return [];
  const profiles = readProfiles(file);
  const active = process.env.FOUNDRY_PROFILE || 'default';
  const names = new Set([active, 'default', ...Object.keys(isObject(profiles) ? profiles : {})]);
  return [...names].map((profile) => {
    const folders = (key: string, ...usual: string[]): string[] => {
      const value = optional(profiles, profile, key) ?? optional(profiles, 'default', key) ?? usual;
      return [value].flat().filter((folder) => typeof folder === 'string');
    };
    const isActive = profile === active;
    const out = (isActive && process.env.FOUNDRY_OUT) || (folders('out')[0] ?? 'out');
    const build = `${isActive && profile === 'default' ? '' : `FOUNDRY_PROFILE=${shellWord(profile)} `}forge build`;
    const source = isActive && process.env.FOUNDRY_SRC;
    const layout = {
      sources: source ? [source] : folders('src', 'src', 'contracts'),
      dependencies: folders('libs', 'lib'),
      tests: folders('test', 'test'),
      scripts: folders('script', 'script'),
    };
    const sourceFolder = layout.sources.map((folder) => path.resolve(root, folder)).find(isFolder);
    return {
      root,
      folder: path.resolve(root, out),
      isActive,
      layout,
      sourceFolder,
      skipped: folders('skip'),
      build,
      cleanBuild: `${build} --force`,
    };
  });
}

/** The config is a program, which we do not run. A literal `paths.artifacts` is read from its text. */
function hardhatOutputs(root: string): Output[] {
  const file = HARDHAT_CONFIGS.map((name) => path.join(root, name)).find((config) => fs.existsSync(config));
  if (file === undefined) return [];
  const config = readText(file, MEBIBYTE);
  const setting = /^(?:(?!\/\/).)*\bartifacts["']?\s*:\s*["'`]([^"'`]+)/m.exec(config);
  const folder = path.resolve(root, setting?.[1] ?? 'artifacts');
  const build = 'npx hardhat compile';
  // A config that speaks of sources may compute their folder, or leave some out.
  const sourceFolder = /\bsources\b|SOURCE_(PATHS|NAMES)/.test(config) ? undefined : path.join(root, 'contracts');
  return [
    { root, folder, isActive: true, sourceFolder, skipped: [], build, cleanBuild: `npx hardhat clean && ${build}` },
  ];
}

const outputsOf = (root: string): Output[] => [...foundryOutputs(root), ...hardhatOutputs(root)];

/** The outputs of the project that a folder is in. The search ends at a package's or a repository's root. */
function outputsAround(start: string): Output[] {
  for (const folder of ancestorsOf(path.resolve(start))) {
    const outputs = outputsOf(folder);
    if (outputs.length > 0 || ['package.json', '.git'].some((mark) => fs.existsSync(path.join(folder, mark))))
      return outputs;
  }
  return [];
}

/** The working folder, and those above it as far as the root of the project that it is in. */
export function workingFolders(): string[] {
  const folders = ancestorsOf(process.cwd());
  return folders.slice(0, folders.indexOf(outputsAround('.')[0]?.root ?? process.cwd()) + 1);
}

export function howToRun(command: string, { root }: Output): string {
  return `Run \`${command}\`${root === process.cwd() ? '' : ` in ${root}`}`;
}

/** The build folder of the project that a folder is in, if it is in one. */
export function buildFolderAround(start: string): string | undefined {
  const outputs = outputsAround(start).filter(({ isActive }) => isActive);
  const output = outputs.find(({ folder }) => isFolder(folder)) ?? outputs[0];
  if (output === undefined) return undefined;
  const folder = path.relative('.', output.folder) || '.';
  if (isFolder(folder)) return folder;
  throw new InputError(
    `${folder}: does not exist, so this project is not built. ${howToRun(output.build, output)}, name another ` +
      "folder with --artifacts, or test Lockstep's own contracts with --bundled.",
  );
}

/** The output folder that an artifact's file lies in. A copy of a build lies in none. */
export function outputHolding(file: string): Output | undefined {
  const above = ancestorsOf(path.dirname(fs.realpathSync(file)));
  const roots = new Set([...above, ...ancestorsOf(path.dirname(path.resolve(file)))]);
  const outputs = [...[...roots].flatMap(outputsOf), ...outputsAround('.')].filter(({ folder }) => isFolder(folder));
  for (const folder of above) {
    const output = outputs.find((candidate) => fs.realpathSync(candidate.folder) === folder);
    if (output || isFolder(path.join(folder, BUILD_INFO))) return output;
  }
  return undefined;
}
