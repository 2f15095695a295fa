/** Finds Solidity sources, and everything that they import, without loading the compiler. */
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../harness/package-root.ts';

/** Source text by file name. A name is a path from the project's root, or from `node_modules`. */
export type Sources = Readonly<Record<string, string>>;

const IMPORT = /^import\s[^;"]*"([^"]+)"/gm;

const onDisk = new Map<string, string>();

export function readSource(file: string): string {
  let text = onDisk.get(file);
  if (text === undefined) {
    const own = path.join(packageRoot, file);
    const found = existsSync(own) ? own : path.join(packageRoot, 'node_modules', file);
    // Edits must not depend on how git checked the line endings out.
    text = readFileSync(found, 'utf8').replaceAll('\r\n', '\n');
    onDisk.set(file, text);
  }
  return text;
}

function importsOf(file: string, text: string): string[] {
  return [...text.matchAll(IMPORT)].map(([, imported = '']) =>
    imported.startsWith('.') ? path.posix.join(path.posix.dirname(file), imported) : imported,
  );
}

/** The file and all that it imports, with `overrides` standing in for what is on disk. */
export function collectSources(entry: string, overrides: Sources = {}): Sources {
  const sources: Record<string, string> = {};
  const visit = (file: string): void => {
    if (file in sources) return;
    const text = overrides[file] ?? readSource(file);
    sources[file] = text;
    importsOf(file, text).forEach(visit);
  };
  visit(entry);
  return sources;
}
