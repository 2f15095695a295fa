import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { saveWithoutOverwriting, writeAtomically } from '../../harness/files.ts';
import { folderWith, refusalOf } from './trace/scratch.ts';

describe('writing files', () => {
  it('creates folders, replaces the content and leaves nothing else behind', () => {
    const file = path.join(folderWith(), 'a', 'b', 'report.xml');
    writeAtomically(file, 'old');
    writeAtomically(file, 'new');
    expect(fs.readFileSync(file, 'utf8')).to.equal('new');
    expect(fs.readdirSync(path.dirname(file))).to.deep.equal(['report.xml']);
  });

  it('names the file that cannot be written', () => {
    const folder = folderWith({ taken: '', 'folder/x': '' });
    for (const file of [path.join(folder, 'taken', 'report.xml'), path.join(folder, 'folder')]) {
      expect(refusalOf(() => writeAtomically(file, ''))).to.contain(`${file}: cannot be written`);
    }
    expect(fs.readdirSync(folder)).to.have.members(['taken', 'folder']);
  });

  it('saves the same text once, and different texts apart', () => {
    const folder = folderWith();
    const file = saveWithoutOverwriting(folder, 'escrow', 'one');
    expect(path.basename(file)).to.match(/^escrow-[0-9a-f]{10}\.json$/);
    expect(saveWithoutOverwriting(folder, 'escrow', 'one')).to.equal(file);
    expect(saveWithoutOverwriting(folder, 'escrow', 'two')).to.not.equal(file);
    expect(fs.readdirSync(folder)).to.have.length(2);
  });

  it('keeps a saved file that has been edited', () => {
    const folder = folderWith();
    const file = saveWithoutOverwriting(folder, 'escrow', 'one');
    fs.writeFileSync(file, 'edited');
    expect(fs.readFileSync(saveWithoutOverwriting(folder, 'escrow', 'one'), 'utf8')).to.equal('one');
    expect(fs.readFileSync(file, 'utf8')).to.equal('edited');
  });
});
