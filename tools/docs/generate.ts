/** Brings the generated blocks of docs/escrow.md and docs/timelock.md up to date with the model. */
import fs from 'node:fs';
import { fileOf, pages, regenerated } from './pages.ts';

for (const page of pages) fs.writeFileSync(fileOf(page), regenerated(page));
