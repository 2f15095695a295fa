import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { exportTrace, type FileCoverage, formatLcov, replay } from '../../harness/index.ts';
import { forgeBinary } from '../../tools/bench/peer/forge.ts';
import { collectSources } from '../../tools/solidity/sources.ts';
import { annotationsOf, branchesTrace, EXPECTED, FILE, SOURCE } from '../harness/coverage/branches.ts';
import { builtProject } from './support/cases.ts';
import { buildWithHardhat } from './support/hardhat.ts';
import { succeed } from './support/shell.ts';
import { protocolSources } from './support/sources.ts';

const EXCEPTIONS: Record<string, Record<number, string | undefined>> = {
  // The optimizer leaves these two lines no instruction of their own. The second is known to have run by the next.
  'via IR': { 9: undefined, 61: 'hits 1' },
  // The head of a loop counts once, and not for each test of its condition.
  'via IR, without the optimizer': { 41: 'hits 3' },
};

describe('coverage', () => {
  const sources = collectSources(FILE, { [FILE]: SOURCE });
  const builds = {
    "forge's defaults": () => builtProject(sources).out,
    'the optimizer': () => builtProject(sources, 'optimizer = true\n').out,
    'via IR': () => builtProject(sources, 'optimizer = true\nvia_ir = true\n').out,
    'via IR, without the optimizer': () => builtProject(sources, 'via_ir = true\n').out,
    Hardhat: () => buildWithHardhat('hardhat-coverage', sources),
  };
  for (const [name, build] of Object.entries(builds)) {
    it(`counts every kind of branch in a build with ${name}`, async () => {
      const { coverage, verdict } = await replay(branchesTrace(), { artifacts: build(), coverage: true });
      const counted = coverage?.files.filter((file) => file.counted) ?? [];
      expect([verdict, ...counted.map((file) => file.path)]).to.deep.equal(['passed', FILE]);
      const expected = Object.entries({ ...EXPECTED, ...EXCEPTIONS[name] }).filter(([, text]) => text !== undefined);
      expect(annotationsOf(counted[0] as FileCoverage)).to.deep.equal(Object.fromEntries(expected));
    });
  }
});

/** Whether each `file:line` ran, and whether each `file:line/branch` was taken. */
function readLcov(text: string): Record<'lines' | 'branches', Map<string, boolean>> {
  const [lines, branches] = [new Map<string, boolean>(), new Map<string, boolean>()];
  let file = '';
  for (const [, key, value = ''] of text.matchAll(/^(SF|DA|BRDA):(.*)$/gm)) {
    const [line, ...rest] = value.split(',');
    const [place, hasRun] = [`${file}:${line}`, Number(rest.at(-1)) > 0];
    if (key === 'SF') file = value;
    else if (key === 'DA') lines.set(place, hasRun);
    else branches.set(`${place}/${rest[1]}`, hasRun);
  }
  return { lines, branches };
}

describe('coverage, beside that of forge', () => {
  it('has the same lines and branches reached by an exported trace', async () => {
    const project = builtProject(protocolSources());
    const [trace, artifacts] = ['test/recordings/mixed-13.json', project.out];
    await exportTrace(trace, { artifacts, out: project.testFile('Trace') });
    succeed(project.root, [
      forgeBinary(),
      'coverage',
      '--root',
      '.',
      '--report',
      'lcov',
      '--match-test',
      'projectBuild',
    ]);
    const theirs = readLcov(fs.readFileSync(path.join(project.root, 'lcov.info'), 'utf8'));
    const ours = readLcov(formatLcov(await replay(trace, { artifacts, coverage: true })));
    const shared = (part: keyof typeof ours): string[] => [...ours[part].keys()].filter((at) => theirs[part].has(at));
    const differing = (part: keyof typeof ours): string[] =>
      shared(part).filter((at) => ours[part].get(at) !== theirs[part].get(at));

    // Forge has no branch for an `if` that is not entered and has no `else`, and none for `?:`.
    expect(shared('branches').length).to.be.above(80);
    expect(differing('branches')).to.deep.equal([]);
    expect(shared('lines').length).to.be.above(0.98 * Math.max(ours.lines.size, 350));

    const textsBefore = (at: string): string[] => {
      const [file = '', line] = at.split(':');
      return fs.readFileSync(path.join(project.root, file), 'utf8').split('\n').slice(0, Number(line));
    };
    // A run compares more getters than the exported test does.
    const isInView = (at: string): boolean =>
      / view /.test(textsBefore(at).findLast((text) => /^ +function /.test(text)) ?? '');
    // Forge counts some lines of the form `if (…) revert …;` by their revert.
    const isSkippedByForge = (at: string): boolean =>
      /if \(.*\) revert/.test(textsBefore(at).at(-1) ?? '') &&
      theirs.lines.get(at.replace(/\d+$/, (line) => `${Number(line) + 1}`)) === true;
    expect(
      differing('lines').filter((at) => !ours.lines.get(at) || !(isInView(at) || isSkippedByForge(at))),
    ).to.deep.equal([]);
    expect(differing('lines').length).to.be.below(0.03 * ours.lines.size);
  });
});
