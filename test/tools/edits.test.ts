import { expect } from 'chai';
import {
  addMember,
  applyEdit,
  editedTarget,
  inFile,
  insertAfter,
  remove,
  replace,
  ROLES_FILE,
} from '../../tools/solidity/edits.ts';

describe('source edits', () => {
  it('replaces text literally', () => {
    expect(applyEdit('a b c', replace('b', '$& $$'))).to.equal('a $& $$ c');
    expect(applyEdit('a b c', insertAfter('b', 'x'))).to.equal('a b\nx c');
    expect(applyEdit('contract A {\n}\n', addMember('uint $1;'))).to.equal('contract A {\nuint $1;\n}\n');
  });

  it('refuses text that is missing or ambiguous', () => {
    expect(() => applyEdit('a a', remove('b'))).to.throw('found 0');
    expect(() => applyEdit('a a', remove('a'))).to.throw('found 2');
    expect(() => applyEdit('a a', remove(/b/g))).to.throw('Nothing matches');
  });

  it('picks an occurrence by position, and checks it', () => {
    expect(applyEdit('a a', { find: 'a', replace: 'b', at: 2 })).to.equal('a b');
    expect(() => applyEdit('a a', { find: 'a', replace: 'b', at: 1 })).to.throw('Position 1');
  });

  it('overrides only the files that it edits', () => {
    const { overrides = {} } = editedTarget('escrow', [inFile(ROLES_FILE, replace('ADMIN = 1', 'ADMIN = 2'))]);
    expect(overrides).to.have.all.keys(ROLES_FILE);
  });
});
