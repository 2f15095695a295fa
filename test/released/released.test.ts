import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, formatTrace, readTrace, replay } from '../../harness/index.ts';

/** Written by `lockstep record` at commit 4ed559b. Never regenerate them. */
const FOLDER = 'test/released/lockstep-trace-1';

describe('a trace that a released version saved', () => {
  it('still passes', async () => assertPassed(await replay(FOLDER, { upgradeTo: 'dist/contracts' })));

  it('opens whole', () => {
    for (const file of fs.readdirSync(FOLDER).map((name) => path.join(FOLDER, name)))
      expect(JSON.parse(formatTrace(readTrace(file)))).to.deep.equal(JSON.parse(fs.readFileSync(file, 'utf8')));
  });
});
