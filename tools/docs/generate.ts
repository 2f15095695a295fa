/** Brings the spec pages' generated blocks, and the model's lists of reverts, up to date with the rules. */
import fs from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../../harness/package-root.ts';
import { freshFiles } from './files.ts';

for (const [file, text] of await freshFiles()) fs.writeFileSync(path.join(packageRoot, file), text);
