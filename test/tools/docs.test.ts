import { execFileSync } from 'node:child_process';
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

describe('the links in the docs', () => {
  const proseOf = (page: string): string => published(page).replace(/^```[^]*?^```/gm, '');
  const anchorsOf = (page: string): string[] =>
    Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

  it('all lead to a file or a heading of the installed package', () => {
    const packed = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {
      cwd: packageRoot,
      encoding: 'utf8',
    });
    // Some versions of npm run `prepare` all the same, and its output comes first.
    const files: string[] = JSON.parse(packed.slice(packed.search(/^\[/m)))[0].files.map((file) => file.path);
    const links = files
      .filter((file) => file.endsWith('.md'))
      .flatMap((page) => Array.from(proseOf(page).matchAll(/\]\(([^):]+)\)/g), ([, link]) => ({ page, link })));
    const broken = links.filter(({ page, link }) => {
      const [relative, anchor] = link.split('#');
      const target = relative ? path.posix.join(path.posix.dirname(page), relative).replace(/\/$/, '') : page;
      if (!files.some((file) => file === target || file.startsWith(`${target}/`))) return true;
      return anchor !== undefined && !anchorsOf(target).includes(anchor);
    });
    expect(links).to.have.length.above(100);
    expect(
      broken.map(({ page, link }) => `${page}: ${link}`),
      'mend the link, or add its target to "files" in package.json',
    ).to.deep.equal([]);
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
  it("links each contract's page to its rules", () => {
    for (const subject of subjects.map(folderOf))
      expect(published(`docs/${subject}.md`)).to.include(`](../model/${subject}/rules.ts)`);
  });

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
