/** A place in the world that a user's contract can take, and how well an artifact fits it. */
import type { Contract } from '../../model/core/contract.ts';
import type { Compiled } from '../../model/core/description.ts';
import type { System } from '../../model/core/system.ts';
import type { ArtifactFile } from './artifact-file.ts';

export interface Role {
  /** The contract's name in the system. */
  readonly id: string;
  readonly title: string;
  /** The role whose tests need this one: itself, unless it only supports another. */
  readonly testedWith: string;
  readonly usualName: string;
  /** The signatures of the functions that unrelated contracts are unlikely to have. */
  readonly telling: readonly string[];
  readonly model: Contract;
}

export function rolesOf({ members }: System): Role[] {
  return [...members.values()].flatMap(({ name, placement: { role, bundled, model } }) => {
    const telling = model
      .withoutExtensions()
      .required.filter((signature) => role?.telling?.test(nameOf(signature)) ?? true);
    return role
      ? [{ id: name, title: role.title, testedWith: role.testedWith, usualName: bundled ?? name, telling, model }]
      : [];
  });
}

export const isSubject = ({ id, testedWith }: Role): boolean => id === testedWith;

const nameOf = (signature: string): string => signature.slice(0, signature.indexOf('('));

export function signaturesOf({ functions }: Compiled): Set<string> {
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
export function misfit(role: Role, artifact: Compiled & Pick<ArtifactFile, 'file' | 'name'>): string | undefined {
  const { file, name, bytecode } = artifact;
  if (bytecode === '') return `${file}: bytecode: is empty, so ${name} is an interface or an abstract contract`;
  const unsupported = role.model.layers[0]?.unsupported?.(artifact);
  if (unsupported !== undefined) return `${file}: abi: ${name} ${unsupported}`;
  const present = signaturesOf(artifact);
  const missing = role.model.fittedTo(artifact).required.filter((signature) => !present.has(signature));
  if (missing.length === 0) return undefined;
  return `${file}: abi: ${name} lacks functions that the model of the ${role.title} needs:\n  ${missing.join('\n  ')}`;
}
