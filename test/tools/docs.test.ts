import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../harness/package-root.ts';
import { described, folderOf, subjects } from '../../tools/docs/contracts.ts';
import { freshFiles, published } from '../../tools/docs/files.ts';
import { withFreshBlocks } from '../../tools/docs/pages.ts';
import { revertsOf } from '../../tools/docs/reverts.ts';

describe('the generated files', () => {
  it('are up to date', async () => {
    for (const [file, text] of await freshFiles()) {
      expect(published(file), `${file} is stale: run \`npm run docs\``).to.equal(text);
    }
  });
});

describe('the lists of reverts', () => {
  it("has the errors of internal rules, and of the asset manager's check", () => {
    expect(revertsOf('escrow').createEscrow).to.include.members([
      'Reentrancy',
      'SafeERC20FailedOperation',
      'AssetManager__AssetNotSupported',
      '',
    ]);
    expect(revertsOf('timelock').execute).to.include('FailedCall');
  });

  it('leaves out the guards that cannot fail in an initializer', () => {
    expect(revertsOf('escrow').initialize).to.have.members([
      'InvalidInitialization',
      'EscrowManager__ModuleTypeMismatch',
      'NewOwnerIsZeroAddress',
    ]);
  });
});

describe('the readable spec', () => {
  for (const subject of subjects.map(folderOf)) {
    it(`links docs/${subject}.md only to files that exist`, () => {
      const links = [...published(`docs/${subject}.md`).matchAll(/\]\(([^)#:]+)[)#]/g)].map(([, link = '']) => link);
      expect(links).to.include(`../model/${subject}/rules.ts`);
      expect(links.filter((link) => !fs.existsSync(path.join(packageRoot, 'docs', link)))).to.deep.equal([]);
    });
  }

  it('follows helpers and callbacks, and keeps the guards in order', () => {
    const { rules = [] } = described.escrow.find(({ name }) => name === 'claim') ?? {};
    expect(
      rules.filter(({ verb }) => verb === 'revert').map(({ text }) => text.replace(/^EscrowManager__|\(.*/g, '')),
    ).to.deep.equal([
      'Reentrancy',
      'EscrowNotFound',
      'ModuleNotAuthorized',
      'ZeroAmount',
      'InsufficientBalance',
      'InvalidBeneficiary',
    ]);
  });

  it('restores an edited table, and keeps edited prose', () => {
    const fresh = withFreshBlocks('timelock', published('docs/timelock.md'));
    const edited = `A new sentence.\n${fresh.replace('| `minDelay` |', '| `maxDelay` |')}`;
    expect(edited).to.include('maxDelay');
    expect(withFreshBlocks('timelock', edited)).to.equal(`A new sentence.\n${fresh}`);
  });

  it('refuses a page that has lost a marker', () => {
    expect(() => withFreshBlocks('timelock', published('docs/timelock.md').replace('<!-- end -->', ''))).to.throw(
      'generated: state',
    );
  });
});
