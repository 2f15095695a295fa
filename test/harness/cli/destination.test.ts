import path from 'node:path';
import { expect } from 'chai';
import { checkReportPaths } from '../../../harness/cli/destination.ts';
import { folderWith, refusalOf } from '../trace/scratch.ts';

describe('where a report may go', () => {
  for (const name of ['hardhat.config.ts', 'hardhat.config.js', 'hardhat.config.cjs']) {
    it(`never replaces ${name}`, () => {
      const html = path.join(folderWith({ [name]: 'module.exports = {};' }), name);
      expect(refusalOf(() => checkReportPaths({ html }))).to.contain('a report never replaces');
    });
  }
});
