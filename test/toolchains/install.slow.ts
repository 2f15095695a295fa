import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import type { Report } from '../../harness/index.ts';
import { packageRoot } from '../../harness/package-root.ts';
import { folderWith } from '../harness/trace/scratch.ts';
import { bugBuild } from '../support/builds.ts';
import { install, installedTarball } from './support/package.ts';
import { execute, succeed } from './support/shell.ts';

/** A repository of the working tree as it is now, so that what is not committed yet is tested too. */
function gitUrl(): string {
  const repository = folderWith();
  const files = succeed(packageRoot, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split(
    '\0',
  );
  for (const file of files.filter((name) => name !== '' && fs.existsSync(path.join(packageRoot, name)))) {
    fs.cpSync(path.join(packageRoot, file), path.join(repository, file));
  }
  succeed(repository, ['git', 'init']);
  succeed(repository, ['git', 'add', '.']);
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  succeed(repository, ['git', ...author, 'commit', '--no-gpg-sign', '-m', 'Snapshot']);
  return `git+${pathToFileURL(repository).href}`;
}

const ORIGINS = { 'a tarball': installedTarball, 'a git URL': () => install(gitUrl()) };

for (const [origin, installed] of Object.entries(ORIGINS)) {
  describe(`the package, installed from ${origin} in a project outside the checkout`, () => {
    let project: string;

    before(function () {
      // From git, npm installs the development packages and compiles the contracts.
      this.timeout(600_000);
      project = installed();
    });

    it('brings no compiler with it', () => {
      expect(fs.readFileSync(path.join(project, 'package-lock.json'), 'utf8')).to.not.match(
        /node_modules\/(solc|@foundry-rs)/,
      );
    });

    for (const workers of [1, 2]) {
      it(`passes npx lockstep run --workers ${workers}`, () => {
        const flags = ['--seed', '1', '--sequences', '8', '--workers', `${workers}`, '--json'];
        const report = JSON.parse(succeed(project, ['npx', '--no', '--', 'lockstep', 'run', ...flags])) as Report;
        expect(report.verdict).to.equal('passed');
        expect(report.search).to.include({ workers, sequences: 8 });
      });
    }

    it('has types for lockstep and lockstep/model', () => {
      const misuse = [
        "import { run } from 'lockstep';",
        "import { accounts, call } from 'lockstep/model';",
        '// @ts-expect-error',
        "await run({ engine: 'other' });",
        '// @ts-expect-error',
        "call(accounts.admin, 'timelock.updateDelay', 'soon');",
      ];
      fs.writeFileSync(path.join(project, 'misuse.ts'), misuse.join('\n'));
      succeed(project, ['npm', 'run', 'typecheck']);
    });

    it("passes the example, in which the user's invariant is evaluated", () => {
      expect(succeed(project, ['npm', 'test']))
        .to.match(/CANCEL-ONLY-PENDING was evaluated [1-9]\d* times/)
        .and.include('2 passing');
    });

    it('fails the example on a build that breaks that invariant', async () => {
      const { status, output } = execute(project, ['npm', 'test'], {
        ARTIFACTS: await bugBuild('cancel-accepts-any-state'),
      });
      expect(status, output).to.equal(1);
      expect(output).to.match(/Broken invariants:\n(.+\n)* +CANCEL-ONLY-PENDING/);
    });
  });
}
