/** The package, as users install it. */
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../../harness/package-root.ts';
import { folderWith } from '../../harness/trace/scratch.ts';
import { succeed } from './shell.ts';

const EXAMPLES = path.join(packageRoot, 'examples');

/** A copy of the mocha example outside the checkout, with the package and all that any example depends on. */
export function install(origin: string): string {
  const project = folderWith();
  fs.cpSync(path.join(EXAMPLES, 'mocha'), project, { recursive: true });
  const wanted = fs
    .readdirSync(EXAMPLES)
    .map((name) => path.join(EXAMPLES, name, 'package.json'))
    .filter((file) => fs.existsSync(file))
    .flatMap((file) => Object.entries(JSON.parse(fs.readFileSync(file, 'utf8')).devDependencies))
    .map(([name, version]) => `${name}@${version}`);
  succeed(project, ['npm', 'install', '--save-dev', '--prefer-offline', origin, ...new Set(wanted)]);
  return project;
}

let installed: string | undefined;

/** It is packed and installed once, for all the tests. */
export function installedTarball(): string {
  if (installed !== undefined) return installed;
  const folder = folderWith();
  succeed(packageRoot, ['npm', 'pack', '--pack-destination', folder]);
  return (installed = install(path.join(folder, fs.readdirSync(folder)[0] as string)));
}
