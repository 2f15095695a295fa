/** Whose contract an artifact is, going by where its source lies. */
import type { ArtifactFile } from './artifact-file.ts';
import { segmentsOf } from './folder.ts';
import { type Layout, outputHolding } from './project.ts';

export type Origin = 'own' | 'dependency' | 'script' | 'mock' | 'test';

const USUAL_LAYOUT: Layout = {
  sources: ['src', 'contracts'],
  dependencies: ['lib', 'dependencies', 'npm'],
  tests: ['test', 'tests'],
  scripts: ['script', 'scripts'],
};
const MOCK_FOLDER = /^(mocks?|tests?|testing|fuzz|fuzzing|echidna|harness(es)?)$/i;
const MOCK_NAME = /^Mock(?![a-z])|(Mock|Harness)$/;

export function originOf({ file, name, sources: [source = ''] }: ArtifactFile): Origin {
  return originIn(outputHolding(file)?.layout, source, name);
}

/** The kind of folder that a source lies in, and the folders between that and the file. */
function placeOf(own: Layout | undefined, source: string): { kind: keyof Layout | undefined; between: string[] } {
  const segments = segmentsOf(source).filter((segment) => segment !== '..');
  const layouts = [own ?? USUAL_LAYOUT, USUAL_LAYOUT];
  // The deepest folder decides, since one may lie in another: `contracts/test` in `contracts`.
  const places = layouts
    .flatMap((layout) => Object.entries(layout) as [keyof Layout, readonly string[]][])
    .flatMap(([kind, folders]) => folders.map((folder) => ({ kind, prefix: segmentsOf(folder) })))
    .map(({ kind, prefix }) => ({ kind, prefix: prefix.filter((segment) => segment !== '..') }))
    .filter(({ prefix }) => prefix.every((segment, i) => segment === segments[i]))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  const { kind, prefix } = places[0] ?? { kind: undefined, prefix: [] };
  return { kind, between: segments.slice(prefix.length, -1) };
}

export function isInDependency(own: Layout | undefined, source: string): boolean {
  return (
    placeOf(own, source).kind === 'dependencies' ||
    source.startsWith('@') ||
    segmentsOf(source).includes('node_modules')
  );
}

export function originIn(own: Layout | undefined, source: string, name: string): Origin {
  const { kind, between } = placeOf(own, source);
  if (kind === 'tests' || source.endsWith('.t.sol')) return 'test';
  if (kind === 'scripts' || source.endsWith('.s.sol')) return 'script';
  if (MOCK_NAME.test(name) || between.some((folder) => MOCK_FOLDER.test(folder)))
    return kind === 'dependencies' ? 'test' : 'mock';
  return isInDependency(own, source) ? 'dependency' : 'own';
}
