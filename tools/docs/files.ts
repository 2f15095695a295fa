/** The files that `npm run docs` keeps up to date, by their paths from the package's root. */
import fs from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { packageRoot } from '../../harness/package-root.ts';
import { folderOf, subjects } from './contracts.ts';
import { withFreshBlocks } from './pages.ts';
import { revertsModule } from './reverts.ts';

/** Git may have checked the file out with CRLF. */
export function published(file: string): string {
  return fs.readFileSync(path.join(packageRoot, file), 'utf8').replaceAll('\r\n', '\n');
}

async function formatted(file: string, source: string): Promise<string> {
  const filepath = path.join(packageRoot, file);
  return format(source, { ...(await resolveConfig(filepath)), filepath });
}

/** What each file should hold. */
export async function freshFiles(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const subject of subjects) {
    const [page, reverts] = [`docs/${folderOf(subject)}.md`, `model/${folderOf(subject)}/reverts.ts`];
    files.set(page, withFreshBlocks(subject, published(page)));
    files.set(reverts, await formatted(reverts, revertsModule(subject)));
  }
  for (const page of ['ownership', 'guarantees'] as const)
    files.set(`docs/${page}.md`, withFreshBlocks(page, published(`docs/${page}.md`)));
  return files;
}
