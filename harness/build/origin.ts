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

export function originIn(own: Layout | undefined, source: string, name: string): Origin {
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

  if (kind === 'tests' || source.endsWith('.t.sol')) return 'test';
  if (kind === 'scripts' || source.endsWith('.s.sol')) return 'script';
  if (MOCK_NAME.test(name) || segments.slice(prefix.length, -1).some((folder) => MOCK_FOLDER.test(folder)))
    return kind === 'dependencies' ? 'test' : 'mock';
  return kind === 'dependencies' || source.startsWith('@') || segments.includes('node_modules') ? 'dependency' : 'own';
}
