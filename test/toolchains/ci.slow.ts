import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { expect } from 'chai';
import { folderWith } from '../harness/trace/scratch.ts';
import { BUGS, SOURCES } from './support/example-bugs.ts';
import { offlineForge } from './support/foundry.ts';
import { installedTarball } from './support/package.ts';
import { execute, type Finished, writeFiles } from './support/shell.ts';

// It is installed only for these tests, so the type checker must not look for it.
const { parse } = createRequire(import.meta.url)('yaml');

/** The jobs' own shell lines, on the timelock example. No CI service is involved. */
describe('the CI examples, installed from the package', () => {
  const root = folderWith();
  const read = (file: string): string => fs.readFileSync(path.join(root, file), 'utf8');
  const example = (file: string) => parse(read(`node_modules/lockstep/examples/${file}`));
  let source: string;
  let gitlab;

  /** With a search of some seconds in place of five minutes. */
  function job(lines: readonly string[], env: NodeJS.ProcessEnv = {}): Finished {
    return execute(root, ['bash', '-eo', 'pipefail', '-c', lines.join('\n').replace('--time 300', '--time 10')], env);
  }

  function build(text: string): Finished {
    writeFiles(root, { [SOURCES.timelock]: text });
    const { PATH: _path, ...offline } = offlineForge(folderWith());
    return job(gitlab['lockstep-build'].script, offline);
  }

  const gitlabSearch = (): Finished =>
    job(gitlab['lockstep-search'].script, { CI_PIPELINE_ID: '7', CI_NODE_INDEX: '2' });
  /** The one file that GitLab would collect by this pattern. */
  const collected = (pattern: string): string => read(job([`ls ${pattern}`]).stdout.trim());

  before(() => {
    // The build job installs a package, so it gets a copy, with the manifest and the lockfile that go with it.
    const installed = installedTarball();
    fs.cpSync(path.join(installed, 'node_modules', 'lockstep', 'examples', 'timelock'), root, { recursive: true });
    for (const entry of ['node_modules', 'package.json', 'package-lock.json'])
      fs.cpSync(path.join(installed, entry), path.join(root, entry), { recursive: true, verbatimSymlinks: true });
    source = read(SOURCES.timelock);
    gitlab = example('gitlab/lockstep.gitlab-ci.yml');
  });

  it("fails GitLab's build job on a contract that does not compile", () => {
    const { status, output } = build(`${source} nonsense`);
    expect(status).to.not.equal(0);
    expect(output).to.include('Compiler run failed');
  });

  it("passes GitLab's jobs, with a coverage figure and both reports where they are collected from", () => {
    const built = build(source);
    expect(built.status, built.output).to.equal(0);
    const { status, output } = gitlabSearch();
    const { coverage, artifacts } = gitlab['lockstep-search'];
    expect(status, output).to.equal(0);
    expect(output)
      .to.include('seed 702')
      .and.match(new RegExp(coverage.slice(1, -1)));
    expect(parseXml(collected(artifacts.reports.junit)).root?.attributes).to.include({ failures: '0' });
    expect(collected(artifacts.reports.coverage_report.path)).to.include(`filename="${SOURCES.timelock}"`);
  });

  it('fails the search of both on a bug, and keeps a trace that replays', () => {
    const [{ from, to }] = BUGS.timelock;
    expect(build(source.replace(from, to)).status).to.equal(0);
    const { run } = example('github-actions/lockstep.yml').jobs.search.steps.find(({ name }) => name === 'Search');
    const github = job([run], { GITHUB_RUN_ID: '8', SHARD: '1', GITHUB_STEP_SUMMARY: path.join(root, 'summary') });
    for (const { status, output } of [gitlabSearch(), github]) {
      expect(status, output).to.equal(1);
      const [, replay = 'no command'] = /Replay: +npx (.*lockstep-results.*)/.exec(output) ?? [];
      expect(job([`npx --no -- ${replay}`]).status, replay).to.equal(1);
    }
  });
});
