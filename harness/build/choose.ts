/** Chooses the artifact that takes a role: the one that the user names, or else by what each contract is. */
import { suggestion } from '../../model/core/suggestion.ts';
import { InputError } from '../errors.ts';
import { shellWord } from '../printable.ts';
import { quote } from '../trace/fields.ts';
import { type ArtifactFile, contractNameOf } from './artifact-file.ts';
import { type BuildFolder, listCandidates } from './folder.ts';
import { type Origin, originOf } from './origin.ts';
import { splitQualified } from './provenance.ts';
import { isSubject, mayResemble, misfit, resembles, type Role, signaturesOf } from './role.ts';
import { requireFresh } from './staleness.ts';
import { distinct, prefer, variantOf } from './variants.ts';

export interface Candidates {
  readonly artifacts: readonly ArtifactFile[];
  /** False if they are only mocks and the like, which are tested when asked for, or when there is nothing else. */
  readonly arePartOfProject: boolean;
}

const isDeployable = ({ bytecode }: ArtifactFile): boolean => bytecode !== '';

/** An interface declares the functions of a contract, but an heir has its errors too. */
function inherits(heir: ArtifactFile, base: ArtifactFile): boolean {
  const present = signaturesOf(heir);
  return (
    base.errors.length > 0 &&
    base.errors.every((error) => heir.errors.includes(error)) &&
    base.functions.every(({ signature }) => present.has(signature))
  );
}

/** The best contenders for a role. The project's own count even if they do not fit, so that nothing stands in. */
export function candidatesFor(role: Role, folder: BuildFolder): Candidates {
  const similar = [
    ...new Set([...folder.named(role.usualName), ...folder.mentioning((names) => mayResemble(role, names))]),
  ]
    .filter((artifact) => resembles(role, artifact))
    .map((artifact) => ({ artifact, origin: originOf(artifact) }));
  const from = (...origins: Origin[]): ArtifactFile[] =>
    similar.filter(({ origin }) => origins.includes(origin)).map(({ artifact }) => artifact);
  const fitting = (...origins: Origin[]): ArtifactFile[] =>
    from(...origins).filter((artifact) => misfit(role, artifact) === undefined);

  const dependencies = fitting('dependency');
  const abstractHeirs = from('own').filter((own) => dependencies.some((base) => inherits(own, base)));
  const own = [from('own').filter(isDeployable), abstractHeirs].find(({ length }) => length > 0);
  if (own) return { artifacts: own, arePartOfProject: true };

  const arePartOfProject = dependencies.length > 0;
  if (!isSubject(role)) return { artifacts: dependencies, arePartOfProject };
  const others = [fitting('dependency', 'script', 'mock'), fitting('test'), from('dependency').filter(isDeployable)];
  return { artifacts: others.find(({ length }) => length > 0) ?? [], arePartOfProject };
}

/** The shortest of the ways to name an artifact that tells it from its rivals. */
export function choiceFor(artifact: ArtifactFile, folder: BuildFolder): string {
  const { file, sources } = artifact;
  const name = contractNameOf(file) + variantOf(artifact);
  const isUnique = (choice: string): boolean => {
    const matches = distinct(matching(choice, folder));
    return matches.length === 1 && matches[0] === artifact;
  };
  return [name, ...sources.map((source) => `${source}:${name}`)].find(isUnique) ?? file;
}

/** @param flag The option that names one of them. */
export function theOnly(
  role: Pick<Role, 'title'>,
  candidates: readonly ArtifactFile[],
  folder: BuildFolder,
  flag: string,
): ArtifactFile | undefined {
  const rivals = distinct(candidates);
  rivals.forEach(requireFresh);
  if (rivals.length <= 1) return rivals[0];
  const lines = rivals.map((artifact) => {
    const choice = choiceFor(artifact, folder);
    const word = shellWord(choice);
    const [source] = artifact.sources;
    return `\n  ${flag} ${word}  (${source === undefined ? artifact.file : `${source}:${artifact.name}`})`;
  });
  throw new InputError(`${folder.root}: the ${role.title} is ambiguous. Choose one of these:${lines.join('')}`);
}

/** The artifacts that `Name` or `path/File.sol:Name` can mean. The name may end in a variant, as `Name.small` does. */
function matching(choice: string, folder: BuildFolder): readonly ArtifactFile[] {
  const { source, name: fullName } = splitQualified(choice);
  const name = contractNameOf(fullName);
  const variant = fullName.slice(name.length);
  const namesakes = source === '' ? folder.named(name) : folder.fromSource(source, name);
  return prefer(
    namesakes.filter((artifact) => variant === '' || variantOf(artifact) === variant),
    isDeployable,
  );
}

export function chooseNamed(
  role: Pick<Role, 'title'>,
  choice: string,
  folder: BuildFolder,
  flag: string,
): ArtifactFile {
  const chosen = theOnly(role, matching(choice, folder), folder, flag);
  if (chosen) return chosen;
  const name = contractNameOf(splitQualified(choice).name);
  const namesakes = folder.named(name);
  const cause =
    namesakes.length > 0
      ? `no such ${name}. The candidates are:${listCandidates(namesakes)}`
      : `no contract named ${quote(name)}${suggestion(name, folder.names())}`;
  throw new InputError(`${flag} ${quote(choice)}: ${folder.root} has ${cause}`);
}
