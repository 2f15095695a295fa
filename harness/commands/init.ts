/** `lockstep init`: looks at the build, and writes a config to start from. */
import fs from 'node:fs';
import path from 'node:path';
import { defineContract } from '../../model/core/contract.ts';
import type { System } from '../../model/core/system.ts';
import { contractNameOf } from '../build/artifact-file.ts';
import { candidatesFor, choiceFor, chooseNamed } from '../build/choose.ts';
import type { BuildFolder } from '../build/folder.ts';
import { type BuildOptions, isArtifactFile } from '../build/options.ts';
import { originOf } from '../build/origin.ts';
import { workingFolders } from '../build/project.ts';
import { splitQualified } from '../build/provenance.ts';
import { isSubject, rolesOf } from '../build/role.ts';
import { distinct } from '../build/variants.ts';
import { type Bundle, CONFIG_NAMES, findConfig } from '../config/load.ts';
import { isFreeName } from '../config/resolve.ts';
import { InputError } from '../errors.ts';
import { fileError, writeAtomically } from '../files.ts';
import { draftsFor } from '../init/drafts.ts';
import { configSource } from '../init/source.ts';
import { shellWord } from '../printable.ts';
import { Project } from './project.ts';

export interface InitOptions extends Pick<BuildOptions, 'artifacts' | 'escrow' | 'timelock' | 'assets' | 'bond'> {
  /** A contract to describe from nothing: `Name`, `path/File.sol:Name`, or the path of an artifact's JSON file. */
  readonly contract?: string | undefined;
  /** The file to write. By default, `lockstep.config.ts` at the project's root. */
  readonly out?: string | undefined;
}

const refusal = (file: string): InputError =>
  new InputError(`${file}: exists already, and is left as it is. Edit it, or write another with --out FILE.`);

/** A second config beside one with another extension would make every command refuse both. */
function requireRoom(out: string): void {
  const rivals = CONFIG_NAMES.includes(path.basename(out)) ? CONFIG_NAMES : [path.basename(out)];
  const existing = rivals.map((name) => path.join(path.dirname(out), name)).find((file) => fs.existsSync(file));
  if (existing !== undefined) throw refusal(existing);
}

function writeNew(file: string, text: string): void {
  try {
    fs.closeSync(fs.openSync(file, 'wx'));
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? refusal(file) : fileError(file, 'written', error);
  }
  try {
    writeAtomically(file, text);
  } catch (error) {
    fs.rmSync(file);
    throw error;
  }
}

/** The project's one contract, in a folder that has none of those that Lockstep knows. */
function theOnlyContract(folder: BuildFolder): string {
  const own = folder
    .mentioning((names) => names.size > 0)
    .filter((artifact) => artifact.bytecode !== '' && artifact.functions.length > 0 && originOf(artifact) === 'own');
  const choices = distinct(own).map((artifact) => choiceFor(artifact, folder));
  if (choices.length === 1) return choices[0] as string;
  if (choices.length === 0)
    throw new InputError(`${folder.root}: holds no contract of this project's. Build it, or use --contract NAME.`);
  const lines = choices.map((choice) => `\n  --contract ${shellWord(choice)}`);
  throw new InputError(`${folder.root}: has several contracts. Choose the one to describe:${lines.join('')}`);
}

/** `TeamVesting` goes by `teamVesting` in traces. */
function nameFor(choice: string, bundled: System): string {
  const name = contractNameOf(splitQualified(choice).name)
    .replace(/^[^a-z]+|[^a-z\d]/gi, (part) => part.replace(/[^a-z]/gi, ''))
    .replace(/^[A-Z]+(?![a-z])|^[A-Z]+?(?=[A-Z]?[a-z])/, (capitals) => capitals.toLowerCase());
  return isFreeName(name, [...bundled.addresses.keys()]) ? name : `my${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}

/** @returns the path of the file that it wrote. */
export async function init(bundle: Bundle, options: InitOptions): Promise<string> {
  const root = workingFolders().at(-1) as string;
  const usualFile = (): string => findConfig() ?? path.relative('.', path.join(root, CONFIG_NAMES[0] as string));
  const { out = usualFile(), contract: wanted, ...flags } = options;
  requireRoom(out);
  const roles = rolesOf(bundle.system);
  const flagged = roles.find(({ id }) => flags[id as keyof typeof flags] !== undefined);
  if (flagged && wanted !== undefined) throw new InputError(`--contract cannot be combined with --${flagged.id}`);
  const usual = await Project.open(bundle, { ...flags, config: false });
  const { folder } = usual.builds;
  const isFile = wanted !== undefined && isArtifactFile(wanted);
  if (!folder && !flagged && !isFile)
    throw new InputError('there is no build here. Run this in a Foundry or Hardhat project, or use --artifacts DIR.');

  const isKnown = (): boolean =>
    !folder || !!flagged || roles.filter(isSubject).some((role) => candidatesFor(role, folder).artifacts.length > 0);
  const contract = wanted ?? (isKnown() ? undefined : theOnlyContract(folder as BuildFolder));
  const name = contract === undefined ? undefined : nameFor(contract, bundle.system);
  if (folder && wanted !== undefined && !isFile) chooseNamed({ title: 'contract' }, wanted, folder, '--contract');
  const contracts = name && { [name]: { contract, model: defineContract({ abi: [] }) } };
  const project = contracts ? await Project.open(bundle, { ...flags, config: { contracts } }) : usual;
  const { system, drafts } = await draftsFor(project, name);

  // A config's paths start at its own folder.
  const fromConfig = (file: string): string => path.relative(path.dirname(out), file) || '.';
  const isImplied = flags.artifacts === undefined && path.resolve(path.dirname(out)) === root;
  const placed = drafts.map((draft) =>
    isArtifactFile(draft.contract) ? { ...draft, contract: fromConfig(draft.contract) } : draft,
  );
  const artifacts = folder && !isImplied ? fromConfig(folder.root) : undefined;
  // The build's escrow or timelock, of which this config says nothing, would otherwise be tested too.
  const suite = folder && isKnown() ? name : undefined;
  writeNew(out, configSource(system, { artifacts, suite }, placed));
  return out;
}
