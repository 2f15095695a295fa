/** A place in the world that a user's contract can take, and how well an artifact fits it. */
import { type ArtifactFile, NO_ARGUMENTS } from './artifact-file.ts';

export interface Role<Id extends string = string> {
  /** Also the name of the option that chooses its contract. */
  readonly id: Id;
  readonly title: string;
  /** The role whose tests need this one: itself, unless it only supports another. */
  readonly testedWith: Id;
  readonly usualName: string;
  /** The signatures of the functions that the model calls. */
  readonly required: readonly string[];
  /** Those of them that unrelated contracts are unlikely to have. */
  readonly telling: readonly string[];
  /** A constructor with the same parameters may take its place. */
  readonly initializer: string;
  /** Why an artifact is of a version that the model does not describe, if it is. */
  readonly unsupported?: ((artifact: ArtifactFile) => string | undefined) | undefined;
}

export const isSubject = ({ id, testedWith }: Role): boolean => id === testedWith;

const nameOf = (signature: string): string => signature.slice(0, signature.indexOf('('));

export function signaturesOf({ functions }: ArtifactFile): Set<string> {
  return new Set(functions.map(({ signature }) => signature));
}

/** Whether an ABI that mentions these names could resemble the role. It spares most files from being parsed. */
export function mayResemble({ telling }: Role, names: ReadonlySet<string>): boolean {
  return 2 * telling.filter((signature) => names.has(nameOf(signature))).length > telling.length;
}

/** It is meant for the role, though it may not be usable: it has most of the telling functions, or one and the name. */
export function resembles({ telling, usualName }: Role, artifact: ArtifactFile): boolean {
  const present = signaturesOf(artifact);
  if (2 * telling.filter((signature) => present.has(signature)).length > telling.length) return true;
  const names = new Set([...present].map(nameOf));
  return artifact.name === usualName && telling.some((signature) => names.has(nameOf(signature)));
}

/** Why the artifact cannot take the role, if it cannot. */
export function misfit(role: Role, artifact: ArtifactFile): string | undefined {
  const { file, name, bytecode, constructorTypes } = artifact;
  const { initializer } = role;
  if (bytecode === '') return `${file}: bytecode: is empty, so ${name} is an interface or an abstract contract`;
  const unsupported = role.unsupported?.(artifact);
  if (unsupported !== undefined) return `${file}: abi: ${name} ${unsupported}`;

  const present = signaturesOf(artifact);
  const isConstructed = nameOf(initializer) + constructorTypes === initializer;
  const hasOtherConstructor = !isConstructed && constructorTypes !== NO_ARGUMENTS;
  const missing = role.required.filter((signature) => !present.has(signature) && signature !== initializer);
  const faults = [
    hasOtherConstructor &&
      `has a constructor that takes ${constructorTypes}, but it must take nothing, or the arguments of ${initializer}`,
    constructorTypes === NO_ARGUMENTS &&
      !present.has(initializer) &&
      `has neither ${initializer} nor a constructor that takes those arguments`,
    missing.length > 0 && `lacks functions that the model of the ${role.title} needs:\n  ${missing.join('\n  ')}`,
  ].filter(Boolean);
  return faults.length > 0 ? `${file}: abi: ${name} ${faults.join('. It also ')}` : undefined;
}
