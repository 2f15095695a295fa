import { createRequire } from 'node:module';
import path from 'node:path';

/** The package's own folder, found the same way from the sources and from `dist`. */
export const packageRoot: string = path.dirname(createRequire(import.meta.url).resolve('lockstep/package.json'));
