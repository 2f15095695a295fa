/** Puts a build together from the bundled contracts and the user's. Every refusal is an InputError. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.ts';
import { packageRoot } from '../package-root.ts';
import { quote, suggestion } from '../trace/fields.ts';
import { type ArtifactFile, readArtifactFile } from './artifact-file.ts';
import { type Artifact, type Build, REPLACEABLE, type Replaceable, type Subject } from './build.ts';
import { BuildFolder, listCandidates, rootAround, theOnly } from './folder.ts';
import { checkInterface } from './interface.ts';
import { link } from './link.ts';
import type { BuildOptions } from './options.ts';

export type Replacements = Partial<Record<Replaceable, Artifact>>;

const CONTRACT_NAMES: Record<keyof Build, string> = {
  escrow: 'EscrowManager',
  assets: 'AssetManager',
  bond: 'DEUSSToken',
  timelock: 'TimelockController',
  registry: 'FixtureRegistry',
  erc20: 'FixtureERC20',
  erc721: 'FixtureERC721',
  erc1155: 'FixtureERC1155',
  quirky20: 'QuirkyERC20',
  quirky721: 'QuirkyERC721',
  quirky1155: 'QuirkyERC1155',
  quirky6909: 'QuirkyERC6909',
  puppet: 'Puppet',
  proxy: 'BeaconProxy',
  beacon: 'UpgradeableBeacon',
};

const KEEP_ONE = 'Use a folder that holds just one deployable contract of that name.';

function isSubject(role: Replaceable): role is Subject {
  return role === 'escrow' || role === 'timelock';
}

function howToChoose(subject: Subject): string {
  return `Choose the contract with --${subject} Name, --${subject} path/File.sol:Name or --${subject} ARTIFACT.json.`;
}

function loadBundled(name: string): Artifact {
  const root = path.join(packageRoot, 'dist', 'contracts');
  const file = path.join(root, `${name}.sol`, `${name}.json`);
  if (!fs.existsSync(file)) throw new InputError(`${file}: the bundled contract is missing; run "npm run build"`);
  return link(readArtifactFile(file), () => new BuildFolder(root), true);
}

function adopt(role: Replaceable, artifact: ArtifactFile, folder: () => BuildFolder): Artifact {
  checkInterface(role, artifact);
  return link(artifact, folder, false);
}

function loadNamed(role: Replaceable, name: string, folder: BuildFolder, advice: string): Artifact | undefined {
  const candidates = folder.named(name);
  return candidates.length > 0 ? adopt(role, theOnly(candidates, advice), () => folder) : undefined;
}

function loadChosenFile(subject: Subject, file: string, folder: BuildFolder | undefined): Artifact {
  const artifact = theOnly([readArtifactFile(file)], howToChoose(subject));
  // The file's own build comes first, since --artifacts may be another with different libraries of the same name.
  return adopt(subject, artifact, () => {
    const around = new BuildFolder(rootAround(artifact));
    return folder && artifact.references.some(({ name }) => around.named(name).length === 0) ? folder : around;
  });
}

function loadChosen(subject: Subject, choice: string, folder: BuildFolder | undefined): Artifact {
  if (/\.json$/i.test(choice)) return loadChosenFile(subject, choice, folder);
  const option = `--${subject} ${quote(choice)}`;
  if (!folder)
    throw new InputError(
      `${option}: a contract name needs --artifacts DIR; without it, give the path of the artifact's JSON file`,
    );

  const colon = choice.lastIndexOf(':');
  const name = choice.slice(colon + 1);
  const namesakes = folder.named(name);
  if (namesakes.length === 0) {
    throw new InputError(
      `${option}: ${folder.root} has no contract named ${quote(name)}${suggestion(name, folder.names())}`,
    );
  }
  const candidates = colon < 0 ? namesakes : folder.fromSource(choice.slice(0, colon), name);
  if (candidates.length === 0) {
    throw new InputError(
      `${option}: ${folder.root} has no ${name} from that source. The candidates are:${listCandidates(namesakes)}`,
    );
  }
  return adopt(subject, theOnly(candidates, howToChoose(subject)), () => folder);
}

/** A contract that is not under test must not stand in the way, if it is ambiguous or not supported. */
function unlessUnneeded(
  role: Replaceable,
  needed: readonly Subject[],
  load: () => Artifact | undefined,
): Artifact | undefined {
  try {
    return load();
  } catch (error) {
    if (error instanceof InputError && isSubject(role) && needed.length > 0 && !needed.includes(role)) return undefined;
    throw error;
  }
}

function collect(load: (role: Replaceable) => Artifact | undefined): Replacements {
  return Object.fromEntries(REPLACEABLE.map((role) => [role, load(role)] as const).filter(([, artifact]) => artifact));
}

function holdsNothing(dir: string): string {
  const names = REPLACEABLE.map((role) => CONTRACT_NAMES[role]).join(', ');
  return `${dir}: holds no artifact for any of ${names}. Give Foundry's out/ or Hardhat's artifacts/ folder, after a build.`;
}

function loadReplacements(options: BuildOptions, needed: readonly Subject[]): Replacements {
  const folder = options.artifacts === undefined ? undefined : new BuildFolder(options.artifacts);
  const found = collect((role) => {
    if (!isSubject(role)) return folder && loadNamed(role, CONTRACT_NAMES[role], folder, KEEP_ONE);
    const choice = options[role];
    if (choice !== undefined) return loadChosen(role, choice, folder);
    return (
      folder && unlessUnneeded(role, needed, () => loadNamed(role, CONTRACT_NAMES[role], folder, howToChoose(role)))
    );
  });
  if (folder && Object.keys(found).length === 0) {
    throw new InputError(
      `${holdsNothing(folder.root)} For a contract under another name, add --escrow NAME or --timelock NAME.`,
    );
  }
  return found;
}

/** @param needed The contracts under test. By default, whatever the folder holds must be usable. */
export function loadBuild(options: BuildOptions = {}, needed: readonly Subject[] = []): Build {
  const replacements: Partial<Record<string, Artifact>> = loadReplacements(options, needed);
  const entries = Object.entries(CONTRACT_NAMES).map(([role, name]) => [role, replacements[role] ?? loadBundled(name)]);
  return Object.fromEntries(entries) as Build;
}

/** A user who points at their own build must never get a pass that the bundled contract earned. */
export function requireSubjects(build: Build, options: BuildOptions, subjects: readonly Subject[], why: string): void {
  if ((options.artifacts ?? options.escrow ?? options.timelock) === undefined) return;
  const lacking = subjects.filter((subject) => build[subject].bundled);
  if (lacking.length === 0) return;

  const names = lacking.map((subject) => CONTRACT_NAMES[subject]).join(' or ');
  const cause =
    options.artifacts === undefined ? 'no artifact was given for it' : `${options.artifacts} has no ${names}`;
  const own = (['escrow', 'timelock'] as const).find((subject) => !build[subject].bundled);
  const choose = lacking.map((subject) => `--${subject} NAME_OR_FILE`).join(' and ');
  const narrow = own ? `, or test only the ${own} (--suite ${own}, or traces that call only it)` : '';
  throw new InputError(
    `${why} tests the ${lacking.join(' and the ')}, but ${cause}. Name yours with ${choose}${narrow}.`,
  );
}

/** What a second build holds. Given the build in use, it also finds contracts under the names chosen for that one. */
export function loadUpgrade(dir: string, current?: Build, needed: readonly Subject[] = []): Replacements {
  const folder = new BuildFolder(dir);
  const found = collect((role) =>
    unlessUnneeded(
      role,
      needed,
      () =>
        (current && loadNamed(role, current[role].name, folder, KEEP_ONE)) ??
        loadNamed(role, CONTRACT_NAMES[role], folder, KEEP_ONE),
    ),
  );
  if (Object.keys(found).length === 0) throw new InputError(holdsNothing(dir));
  return found;
}
