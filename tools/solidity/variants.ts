/** Builds of the four replaceable contracts in which some are edited. */
import { type ProtocolContract, protocolTargets } from './bundled.ts';
import { compile, type CompileOptions } from './compile.ts';
import { type Edit, editedTarget } from './edits.ts';
import { cachedFolder } from './folders.ts';

export type Variant = Partial<Record<ProtocolContract, readonly Edit[]>>;

/** A Foundry-layout folder for each variant, in order, with the bundled contracts in place of the unedited ones. */
export async function buildVariants(variants: readonly Variant[], options?: CompileOptions): Promise<string[]> {
  const bundled = await compile(Object.values(protocolTargets));
  const targets = variants.map((variant) =>
    Object.entries(variant).map(([contract, edits]) => editedTarget(contract as ProtocolContract, edits)),
  );
  const compiled = await compile(targets.flat(), options);
  return targets.map(({ length }) => {
    const edited = compiled.splice(0, length);
    return cachedFolder(bundled.map((original) => edited.find(({ name }) => name === original.name) ?? original));
  });
}

export async function buildVariant(variant: Variant): Promise<string> {
  const [folder] = await buildVariants([variant]);
  return folder as string;
}
