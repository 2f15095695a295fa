import fs from 'node:fs';
import path from 'node:path';
import { buggyEscrow, buggyTimelock, itLocatesEveryCase } from '../harness/locate/cases.ts';
import { builtProject } from './support/cases.ts';
import { sourcesOf } from './support/sources.ts';

const sources = sourcesOf([buggyEscrow, buggyTimelock]);

describe('the place of a failure', () => {
  const SETTINGS = {
    "forge's defaults": '',
    'the optimizer': 'optimizer = true\n',
    'via IR': 'optimizer = true\nvia_ir = true\n',
  };
  for (const [name, settings] of Object.entries(SETTINGS)) {
    describe(`in a build with ${name}`, () => {
      let root: string;
      itLocatesEveryCase(
        () => ({ artifacts: path.join(({ root } = builtProject(sources, settings)).root, 'out') }),
        (file, line) => fs.readFileSync(path.join(root, file), 'utf8').split('\n')[line - 1],
      );
    });
  }
});
