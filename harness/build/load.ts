/** Puts a build together from the bundled contracts and the user's. Every refusal is an InputError. */
import fs from 'node:fs';
import path from 'node:path';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';
import { InputError } from '../errors.ts';
import { packageRoot } from '../package-root.ts';
import { quote } from '../trace/fields.ts';
import { type ArtifactFile, readArtifactFile } from './artifact-file.ts';
import { type Artifact, type Build, PLUMBING, type Replacements } from './build.ts';
import { candidatesFor, chooseNamed, theOnly } from './choose.ts';
import { BuildFolder, rootAround } from './folder.ts';
import { link } from './link.ts';
import { BUILD_FLAGS, type BuildOptions, isArtifactFile, type NamedContract } from './options.ts';
import { buildFolderAround } from './project.ts';
import { isSubject, misfit, type Role, rolesOf } from './role.ts';
import { requireFresh } from './staleness.ts';

/** The option or the config's key that names a role's contract, and its value. */
interface Choice {
  readonly flag: string;
  readonly choice: string | undefined;
}

const loadBundled = remembering((name: string): Artifact => {
  const root = path.join(packageRoot, 'dist', 'contracts');
  const file = path.join(root, `${name}.sol`, `${name}.json`);
  if (!fs.existsSync(file)) throw new InputError(`${file}: the bundled contract is missing; run "npm run build"`);
  return link(readArtifactFile(file), [() => new BuildFolder(root)], true);
});

function adopt(role: Role, artifact: ArtifactFile, folders: readonly (() => BuildFolder)[]): Artifact {
  requireFresh(artifact);
  const fault = misfit(role, artifact);
  if (fault !== undefined) throw new InputError(fault);
  return link(artifact, folders, false);
}

function loadRole(role: Role, folder: BuildFolder | undefined, { flag, choice }: Choice): Artifact | undefined {
  const folders = folder ? [() => folder] : [];
  if (choice !== undefined && isArtifactFile(choice)) {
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
  return `${folder.root} has no ${names}, under that name or any other${faults.map((fault) => `\n  ${fault}`).join('')}`;
}

/** The first build and the second, as far as the options and the config choose them. Each is read when it is asked for. */
export class Builds {
  private readonly roles: readonly Role[];
  private readonly loaded = new Map<string, Artifact | InputError | undefined>();
  private opened: { folder: BuildFolder | undefined } | undefined;

  constructor(
    private readonly system: System,
    private readonly options: BuildOptions = {},
    private readonly named: Readonly<Record<string, NamedContract>> = {},
    /** The config's folder. Its project comes before the one that we are in. */
    private readonly home = '.',
  ) {
    this.roles = rolesOf(system);
  }

  /** The contracts that the build has to test. One that is nearly right counts, so that it is refused and not skipped. */
  subjects(): string[] {
    const { folder } = this;
    const subjects = this.roles.filter(isSubject).map((role) => ({
      id: role.id,
      isNamed: this.isNamed(role),
      candidates: folder && !this.isNamed(role) ? candidatesFor(role, folder) : undefined,
    }));
    const present = [
      subjects.filter(({ isNamed, candidates }) => isNamed || candidates?.arePartOfProject),
      subjects.filter(({ candidates }) => candidates?.artifacts.length),
    ].find(({ length }) => length > 0);
    if (folder && !present) throw this.holdsNothing(folder);
    return (present ?? subjects).map(({ id }) => id);
  }

  /** Those of the user's contracts that can be loaded. What is wrong with the others matters only if they are needed. */
  usable(): Replacements {
    return Object.fromEntries(
      this.roles.flatMap((role) => {
        const artifact = this.tryFirst(role);
        return artifact === undefined || artifact instanceof InputError ? [] : [[role.id, artifact]];
      }),
    );
  }

  /** @param needed The contracts under test. If there are none, whatever the folder holds must be usable. */
  isNeeded(id: string, needed: readonly string[]): boolean {
    return needed.length === 0 || this.roles.some((role) => role.id === id && needed.includes(role.testedWith));
  }

  /** @param mayStandBy Whether a contract of the user's that is not needed is used all the same. */
  first(needed: readonly string[] = [], mayStandBy: (id: string) => boolean = () => true): Build {
    const own = this.chosen(
      needed,
      this.folder,
      (role) => this.tryFirst(role),
      (role) => this.isNamed(role),
    );
    const members = Array.from(this.system.members.values(), ({ name, placement: { bundled } }) => {
      const isKept = own[name] && (this.isNeeded(name, needed) || this.isNamed({ id: name }) || mayStandBy(name));
      if (isKept || bundled !== undefined) {
        const artifact = isKept ? (own[name] as Artifact) : loadBundled(bundled as string);
        return [name, artifact.bundled && this.isNeeded(name, needed) ? this.requireFit(name, artifact) : artifact];
      }
      const where = this.folder
        ? `${this.folder.root} has no contract with the functions of its model`
        : 'there is no build';
      throw new InputError(
        `${this.named[name]?.key ?? name}: ${where}. Name it with "contract", and its folder with "artifacts".`,
      );
    });
    return Object.fromEntries([
      ...members,
      ...Object.entries(PLUMBING).map(([part, name]) => [part, loadBundled(name)]),
    ]) as Build;
  }

  /** What the second build holds. Its contracts are chosen afresh, since a new version often has a new name. */
  second(needed: readonly string[] = []): Replacements {
    const { upgradeTo } = this.options;
    const flagged = this.roles
      .map((role) => this.choiceOf(role, true))
      .find(({ flag, choice }) => choice !== undefined && flag.startsWith('--'));
    if (upgradeTo === undefined) {
      if (flagged) throw new InputError(`${flagged.flag} needs --upgrade-to DIR, the build that holds the contract`);
      return {};
    }
    const folder = new BuildFolder(upgradeTo);
    const isNamed = (role: Role): boolean => this.choiceOf(role, true).choice !== undefined;
    const load = (role: Role): Artifact | InputError | undefined =>
      role.testedWith === '' && !isNamed(role)
        ? undefined
        : orRefusal(() => loadRole(role, folder, this.choiceOf(role, true)));
    return this.chosen(needed, folder, load, isNamed);
  }

  /** A user who points at their own build must never get a pass that the bundled contract earned. */
  requireSubjects(build: Build, subjects: readonly string[], why: string): void {
    const lacking = this.roles.filter(({ id }) => subjects.includes(id) && build[id]?.bundled);
    const { folder } = this;
    if (lacking.length === 0 || (folder === undefined && this.choices().length === 0)) return;

    const cause = folder === undefined ? 'no artifact was given for it' : lacks(folder, lacking);
    const own = this.roles.find((role) => isSubject(role) && !build[role.id]?.bundled);
    const choose = lacking.map(({ id }) => `--${id} NAME_OR_FILE`).join(' and ');
    const narrow = own ? `, or test only the ${own.title} (--suite ${own.id}, or traces that call only it)` : '';
    const titles = lacking.map(({ title }) => title).join(' and the ');
    throw new InputError(`${why} tests the ${titles}, but ${cause}. Name yours with ${choose}${narrow}.`);
  }

  /** The folder of the first build. With no option that says otherwise, it is that of the project. */
  get folder(): BuildFolder | undefined {
    if (this.opened === undefined) {
      const root = this.root();
      this.opened = { folder: root === undefined ? undefined : new BuildFolder(root) };
    }
    return this.opened.folder;
  }

  private root(): string | undefined {
    const { artifacts, bundled, upgradeTo } = this.options;
    const choices = this.choices();
    if (bundled && (artifacts !== undefined || choices.length > 0))
      throw new InputError('--bundled cannot be combined with --artifacts, or with an option that names a contract');
    if (bundled || artifacts !== undefined) return artifacts;
    const root =
      choices.length > 0 && choices.every(isArtifactFile)
        ? undefined
        : (buildFolderAround(this.home) ?? buildFolderAround('.'));
    if (
      root === undefined ||
      upgradeTo === undefined ||
      choices.length > 0 ||
      path.resolve(root) !== path.resolve(upgradeTo)
    )
      return root;
    throw new InputError(
      `--upgrade-to ${upgradeTo} is this project's own build. Name the build to upgrade from with --artifacts DIR, or use --bundled.`,
    );
  }

  private choiceOf({ id }: Pick<Role, 'id'>, isSecond = false): Choice {
    const option = (isSecond ? `upgrade${id.charAt(0).toUpperCase()}${id.slice(1)}` : id) as keyof BuildOptions;
    const flag = this.system.member(id).placement.bundled && BUILD_FLAGS[option]?.[0].replace(/ .*/, '');
    const [flagged, named] = [flag ? (this.options[option] as string | undefined) : undefined, this.named[id]];
    const configured = isSecond ? named?.upgradeChoice : named?.choice;
    if (flag && (flagged !== undefined || configured === undefined)) return { flag, choice: flagged };
    return { flag: `${named?.key ?? id}.${isSecond ? 'upgradeContract' : 'contract'}:`, choice: configured };
  }

  private choices(): string[] {
    return this.roles.flatMap((role) => this.choiceOf(role).choice ?? []);
  }

  private isNamed(role: Pick<Role, 'id'>): boolean {
    return this.choiceOf(role).choice !== undefined || this.named[role.id] !== undefined;
  }

  /** The config may describe more than a bundled contract has. */
  private requireFit(id: string, artifact: Artifact): Artifact {
    const role = this.roles.find((one) => one.id === id);
    const fault = role && this.named[id] && misfit(role, artifact);
    if (fault) throw new InputError(`${this.named[id]?.key}.model: ${fault}`);
    return artifact;
  }

  private tryFirst(role: Role): Artifact | InputError | undefined {
    if (!this.loaded.has(role.id))
      this.loaded.set(
        role.id,
        orRefusal(() => loadRole(role, this.folder, this.choiceOf(role))),
      );
    return this.loaded.get(role.id);
  }

  private chosen(
    needed: readonly string[],
    folder: BuildFolder | undefined,
    load: (role: Role) => Artifact | InputError | undefined,
    isNamed: (role: Role) => boolean,
  ): Replacements {
    const found: Record<string, Artifact> = {};
    for (const role of this.roles) {
      const artifact = load(role);
      if (artifact instanceof InputError && (this.isNeeded(role.id, needed) || isNamed(role))) throw artifact;
      if (artifact !== undefined && !(artifact instanceof InputError)) found[role.id] = artifact;
    }
    if (folder && needed.length === 0 && Object.keys(found).length === 0) throw this.holdsNothing(folder);
    return found;
  }

  private holdsNothing(folder: BuildFolder): InputError {
    return new InputError(
      `${folder.root}: holds no artifact to test. Give Foundry's out/ or Hardhat's artifacts/ folder, after a build.\n  ` +
        lacks(folder, this.roles.filter(isSubject)),
    );
  }
}

function orRefusal<T>(load: () => T): T | InputError {
  try {
    return load();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
