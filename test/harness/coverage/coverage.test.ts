import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { type Coverage, type FileCoverage, formatReport, replay, type Report, run } from '../../../harness/index.ts';
import { oneWayBranches, unreachedLines } from '../../../harness/report/source-wording.ts';
import { bugBuild } from '../../support/builds.ts';
import { mappedBuild } from '../../support/mapped.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';
import { step } from '../export/traces.ts';
import { annotationsOf, branchesTrace, EXPECTED, FILE, SOURCE } from './branches.ts';

const build = (): Promise<string> =>
  mappedBuild(...['Branches', 'Rounding'].map((name) => ({ name, file: FILE, overrides: { [FILE]: SOURCE } })));
const ownFile = ({ coverage }: Report): FileCoverage => coverage?.files[0] as FileCoverage;

function lineWith({ text, lines }: FileCoverage, part: string): FileCoverage['lines'][number] | undefined {
  return lines.find(({ line }) => text.split('\n')[line - 1]?.includes(part));
}

describe('coverage', () => {
  for (const engine of ['fast', 'plain'] as const) {
    it(`counts every kind of line and branch on the ${engine} engine, and no dependency`, async () => {
      const report = await replay(branchesTrace(), { artifacts: await build(), coverage: true, engine });
      expect(annotationsOf(ownFile(report))).to.deep.equal(EXPECTED);
      expect(report.coverage?.files.filter(({ counted }) => counted).map((file) => file.path)).to.deep.equal([FILE]);
      expect(report.coverage?.lines.total).to.equal(ownFile(report).lines.length);
    });
  }

  it('does not count a call that the model has no rule for', async () => {
    const trace = traceFile([step('admin', 'timelock.getMinDelay'), step('admin', 'timelock.unused', '5')]);
    const report = await replay(trace, { artifacts: await build(), coverage: true });
    expect(lineWith(ownFile(report), 'return n - total')).to.include({ hits: 0, uncompared: true });
  });

  it('does not count a call whose outcome was accepted, nor the reruns of one that fails', async () => {
    const [artifacts, trace] = [
      await build(),
      traceFile([step('admin', 'timelock.getMinDelay'), step('timelock', 'timelock.updateDelay', '100')]),
    ];
    const accept = [{ call: 'timelock.updateDelay', error: 'Odd', reason: 'It is meant' }];
    const reports = [
      await replay(trace, { artifacts, coverage: true, config: { accept } }),
      await replay(trace, { artifacts, coverage: true }),
    ];
    expect(reports.map((report) => [report.verdict, lineWith(ownFile(report), 'n == 100')?.hits])).to.deep.equal([
      ['passed', 0],
      ['failed', 1],
    ]);
  });

  it('counts the getters that are compared, and not what a probe runs', async () => {
    const trace = traceFile([step('module', 'escrow.createEscrow', '5', 'user1', 'erc20', '0')]);
    const { coverage } = await replay(trace, { coverage: true });
    const escrow = coverage?.files.find((file) => file.path === 'contracts/EscrowManager.sol') as FileCoverage;
    expect(lineWith(escrow, 'return _storage().escrows[escrowId]')?.hits).to.be.above(0);
    expect(lineWith(escrow, 'function deactivateModule')?.hits).to.equal(0);
  });

  it('is the same on any number of workers, and changes no step', async () => {
    const options = { suite: 'timelock', seed: 1, sequences: 6 };
    const search = (more: object): Promise<Report> => run({ ...options, ...more, out: scratchFolder() });
    const [one, two] = [await search({ coverage: true, workers: 1 }), await search({ coverage: true, workers: 2 })];
    const off = await search({ workers: 1 });
    expect(one.coverage?.lines.reached).to.be.above(10);
    expect(two.coverage).to.deep.equal(one.coverage);
    expect([off.coverage, off.outcomes]).to.deep.equal([undefined, one.outcomes]);
  });

  it('says once that a build has no source maps, and passes', async () => {
    const trace = traceFile([step('admin', 'escrow.nextEscrowId')]);
    const report = await replay(trace, { artifacts: await bugBuild('anyone-creates-escrows'), coverage: true });
    expect([report.verdict, report.coverage]).to.deep.equal(['passed', undefined]);
    expect(formatReport(report).match(/no source maps|--coverage|Coverage:/g)).to.deep.equal(['no source maps']);
  });

  describe('on the command line', () => {
    for (const [flag, start] of Object.entries({ '--lcov': 'TN:', '--cobertura': '<?xml', '--html': '<!doctype' })) {
      it(`is measured for ${flag}`, async () => {
        const file = path.join(scratchFolder(), 'report');
        const { status, stdout } = await lockstep([
          'replay',
          branchesTrace(),
          '--artifacts',
          await build(),
          flag,
          file,
        ]);
        expect([status, fs.readFileSync(file, 'utf8').slice(0, start.length)]).to.deep.equal([0, start]);
        expect(fs.readFileSync(file, 'utf8')).to.include(FILE);
        expect(stdout).to.match(
          /Coverage: \d+(?:\.\d+)?% of lines.* of branches.*Never reached: contracts\/Branches.sol:36/,
        );
      });
    }

    it('is left out with --no-coverage, which --lcov cannot do without', async () => {
      const { stdout } = await lockstep(['replay', branchesTrace(), '--html', 'report.html', '--no-coverage']);
      expect(stdout).to.include('Add --coverage').and.not.include('Coverage:');
      const { status, stderr } = await lockstep(['replay', branchesTrace(), '--lcov', 'lcov.info', '--no-coverage']);
      expect([status, stderr]).to.deep.equal([
        2,
        'lockstep: --no-coverage cannot be combined with --lcov or --cobertura\n',
      ]);
    });

    it('never replaces a trace, or another report', async () => {
      const trace = branchesTrace();
      for (const flags of [
        ['--lcov', trace],
        ['--cobertura', trace],
        ['--lcov', 'a', '--cobertura', './a'],
        ['--junit', 'a', '--cobertura', 'a'],
      ]) {
        const { status, stderr } = await lockstep(['replay', trace, ...flags]);
        expect([status, /never replaces|would replace/.test(stderr)], flags.join(' ')).to.deep.equal([2, true]);
      }
    });
  });
});

describe('a search of the bundled escrow and timelock', () => {
  /** Each is in OpenZeppelin's `Initializable`. */
  const UNREACHABLE = {
    'if (isTopLevelCall) { never false': 'No initializer calls another that has the `initializer` modifier',
    'if (!_isInitializing()) { never true': 'Only an initializer calls the `onlyInitializing` functions',
    'revert NotInitializing();': 'The same',
    'if ($._initializing) { never true': 'Only a constructor calls `_disableInitializers`',
    'revert InvalidInitialization();': 'The same',
    'if ($._initialized != type(uint64).max) { never false': 'It calls it once',
  };

  it('reaches every reachable line and branch', async () => {
    // Fewer calls than the default ten seconds give.
    const { verdict, coverage } = await run({ seed: 1, sequences: 80, coverage: true, out: scratchFolder() });
    // These are the bond's and the asset manager's alone.
    const files =
      coverage?.files.filter((file) => !/DEUSSToken|AssetManager|ERC6909|Checkpoints/.test(file.path)) ?? [];
    expect(files.map((file) => path.basename(file.path))).to.include.members([
      'EscrowManager.sol',
      'TimelockControllerUpgradeable.sol',
      'Ownable.sol',
    ]);
    const missed = files.flatMap((file) => {
      const own = { ...(coverage as Coverage), files: [file] };
      return [...oneWayBranches(own), ...unreachedLines(own)].map((gap) =>
        gap.replace(/^.*:(\d+)/, (_, line) => file.text.split('\n')[line - 1]?.trim() ?? ''),
      );
    });
    expect(verdict).to.equal('passed');
    expect([...new Set(missed)]).to.have.members(Object.keys(UNREACHABLE));
  });
});
