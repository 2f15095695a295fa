/** Puts a build together from the bundled contracts and the user's. Every refusal is an InputError. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { packageRoot } from '../package-root.ts';
import { quote } from '../trace/fields.ts';
import { type ArtifactFile, readArtifactFile } from './artifact-file.ts';
import type { Artifact, Build, Replaceable, Subject } from './build.ts';
import { candidatesFor, chooseNamed, theOnly } from './choose.ts';
import { BuildFolder, rootAround } from './folder.ts';
import { link } from './link.ts';
import { BUILD_FLAGS, type BuildOptions, upgradeOptionOf } from './options.ts';
import { workingBuildFolder } from './project.ts';
import { isSubject, misfit, type Role } from './role.ts';
import { BUNDLED_NAMES, ROLES } from './roles.ts';
import { requireFresh } from './staleness.ts';

export type Replacements = Partial<Record<Replaceable, Artifact>>;

/** Where one build's contracts come from. */
interface Supply {
  readonly folder: BuildFolder | undefined;
  /** The option that names a role's contract, and its value. */
  readonly choiceOf: (role: Role<Replaceable>) => { flag: string; choice: string | undefined };
}

const isFile = (choice: string): boolean => /\.json$/i.test(choice);
const flagOf = (option: keyof BuildOptions): string => BUILD_FLAGS[option][0].replace(/ .*/, '');
const choicesIn = (options: BuildOptions): string[] => ROLES.flatMap(({ id }) => options[id] ?? []);

/** The folder of the first build. With no option that says otherwise, it is that of the project we are in. */
function folderOf(options: BuildOptions): string | undefined {
  const { artifacts, bundled, upgradeTo } = options;
  const choices = choicesIn(options);
  if (bundled && (artifacts !== undefined || choices.length > 0))
    throw new InputError('--bundled cannot be combined with --artifacts, or with an option that names a contract');
  if (bundled || artifacts !== undefined) return artifacts;
  const wantsProject = choices.length > 0 ? !choices.every(isFile) : upgradeTo === undefined;
  return wantsProject ? workingBuildFolder() : undefined;
}

function supplyOf(
  root: string | undefined,
  options: BuildOptions,
  optionOf: (id: Replaceable) => Exclude<keyof BuildOptions, 'bundled'> = (id) => id,
): Supply {
  return {
    folder: root === undefined ? undefined : new BuildFolder(root),
    choiceOf: ({ id }) => ({ flag: flagOf(optionOf(id)), choice: options[optionOf(id)] }),
  };
}

function loadBundled(name: string): Artifact {
  const root = path.join(packageRoot, 'dist', 'contracts');
  const file = path.join(root, `${name}.sol`, `${name}.json`);
  if (!fs.existsSync(file)) throw new InputError(`${file}: the bundled contract is missing; run "npm run build"`);
  return link(readArtifactFile(file), [() => new BuildFolder(root)], true);
}

function adopt(role: Role, artifact: ArtifactFile, folders: readonly (() => BuildFolder)[]): Artifact {
  requireFresh(artifact);
  const fault = misfit(role, artifact);
  if (fault !== undefined) throw new InputError(fault);
  return link(artifact, folders, false);
}

function loadRole(role: Role<Replaceable>, { folder, choiceOf }: Supply): Artifact | undefined {
  const { flag, choice } = choiceOf(role);
  const folders = folder ? [() => folder] : [];
  if (choice !== undefined && isFile(choice)) {
    const artifact = readArtifactFile(choice);
    // The file's own build comes first, since the folder may be another, with different libraries of the same name.
    return adopt(role, artifact, [() => new BuildFolder(rootAround(artifact)), ...folders]);
  }
  if (!folder) {
    if (choice === undefined) return undefined;
    throw new InputError(
      `${flag} ${quote(choice)}: a contract name needs --artifacts DIR; without it, give the path of the artifact's JSON file`,
    );
  }
  const artifact =
    choice === undefined
      ? theOnly(role, candidatesFor(role, folder).artifacts, folder, flag)
      : chooseNamed(role, choice, folder, flag);
  return artifact && adopt(role, artifact, folders);
}

/** Says that a folder lacks some roles, and what is wrong with any contract that has the usual name. */
function lacks(folder: BuildFolder, roles: readonly Role[]): string {
  const faults = roles.flatMap((role) => folder.named(role.usualName).flatMap((one) => misfit(role, one) ?? []));
  const names = roles.map(({ usualName }) => usualName).join(' or ');
  return `${folder.root} has no ${names}, under that name or any other${faults.map((fault) => `\n${fault}`).join('')}`;
}

function loadReplacements(supply: Supply, needed: readonly Subject[]): Replacements {
  const found: Replacements = {};
  for (const role of ROLES) {
    try {
      const artifact = loadRole(role, supply);
      if (artifact) found[role.id] = artifact;
    } catch (error) {
      // A contract that these tests do not need must not stand in their way.
      const isNeeded = needed.length === 0 || needed.some((subject) => subject === role.testedWith);
      if (isNeeded || supply.choiceOf(role).choice !== undefined || !(error instanceof InputError)) throw error;
    }
  }
  if (supply.folder && needed.length === 0 && Object.keys(found).length === 0) throw holdsNothing(supply.folder);
  return found;
}

function holdsNothing(folder: BuildFolder): InputError {
  return new InputError(
    `${folder.root}: holds no artifact to test. Give Foundry's out/ or Hardhat's artifacts/ folder, after a build.\n` +
      lacks(folder, ROLES.filter(isSubject)),
  );
}

/** @param needed The contracts under test. By default, whatever the folder holds must be usable. */
export function loadBuild(options: BuildOptions = {}, needed: readonly Subject[] = []): Build {
  const own: Partial<Record<string, Artifact>> = loadReplacements(supplyOf(folderOf(options), options), needed);
  const entries = Object.entries(BUNDLED_NAMES).map(([id, name]) => [id, own[id] ?? loadBundled(name)]);
  return Object.fromEntries(entries) as Build;
}

/** The contracts that the build has to test. One that is nearly right counts, so that it is refused and not skipped. */
export function subjectsIn(options: BuildOptions): Replaceable[] {
  const { folder } = supplyOf(folderOf(options), options);
  const subjects = ROLES.filter(isSubject).map((role) => ({
    id: role.id,
    isNamed: options[role.id] !== undefined,
    candidates: folder && options[role.id] === undefined ? candidatesFor(role, folder) : undefined,
  }));
  const present = [
    subjects.filter(({ isNamed, candidates }) => isNamed || candidates?.arePartOfProject),
    subjects.filter(({ candidates }) => candidates?.artifacts.length),
  ].find(({ length }) => length > 0);
  if (folder && !present) throw holdsNothing(folder);
  return (present ?? subjects).map(({ id }) => id);
}

/** A user who points at their own build must never get a pass that the bundled contract earned. */
export function requireSubjects(build: Build, options: BuildOptions, subjects: readonly Subject[], why: string): void {
  const lacking = ROLES.filter(({ id }) => subjects.some((subject) => subject === id) && build[id].bundled);
  if (lacking.length === 0) return;
  const root = folderOf(options);
  if (root === undefined && choicesIn(options).length === 0) return;

  const cause = root === undefined ? 'no artifact was given for it' : lacks(new BuildFolder(root), lacking);
  const own = ROLES.find((role) => isSubject(role) && !build[role.id].bundled);
  const choose = lacking.map(({ id }) => `${flagOf(id)} NAME_OR_FILE`).join(' and ');
  const narrow = own ? `, or test only the ${own.title} (--suite ${own.id}, or traces that call only it)` : '';
  const titles = lacking.map(({ title }) => title).join(' and the ');
  throw new InputError(`${why} tests the ${titles}, but ${cause}. Name yours with ${choose}${narrow}.`);
}

/** What the second build holds. Its contracts are chosen afresh, since a new version often has a new name. */
export function loadUpgrade(options: BuildOptions, needed: readonly Subject[] = []): Replacements {
  const named = ROLES.map(({ id }) => upgradeOptionOf(id)).find((option) => options[option] !== undefined);
  if (named !== undefined && options.upgradeTo === undefined)
    throw new InputError(`${flagOf(named)} needs --upgrade-to DIR, the build that holds the contract`);
  return loadReplacements(supplyOf(options.upgradeTo, options, upgradeOptionOf), needed);
}
