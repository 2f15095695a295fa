import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';
import { cachePath } from '../../solidity/cache.ts';

const PROJECT = path.join(import.meta.dirname, 'project');

/** A writable Foundry project with one suite, named after its content so that forge's compile cache carries over. */
export function workFolder(sources: readonly string[]): string {
  const read = (name: string): string => fs.readFileSync(path.join(PROJECT, name), 'utf8');
  const names = ['foundry.toml', 'solc.sh', ...['Base.sol', ...sources].map((name) => `test/${name}`)];
  const files = { 'solc.cjs': read('solc-shim'), ...Object.fromEntries(names.map((name) => [name, read(name)])) };
  const modules = fs.realpathSync(path.join(packageRoot, 'node_modules'));
  const folder = cachePath('peer', [modules, files]);
  // The link is made last, so a folder that has it is complete.
  if (!fs.existsSync(path.join(folder, 'node_modules'))) {
    fs.mkdirSync(path.join(folder, 'test'), { recursive: true });
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
    for (const script of ['solc.cjs', 'solc.sh']) fs.chmodSync(path.join(folder, script), 0o755);
    fs.symlinkSync(modules, path.join(folder, 'node_modules'));
  }
  return folder;
}
