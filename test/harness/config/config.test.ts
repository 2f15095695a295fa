import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { assertPassed, InputError, replay, run } from '../../../harness/index.ts';
import { addMember, replace } from '../../../tools/solidity/edits.ts';
import { editedBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';
import { configFile, configWith, DIFFERENT } from './support.ts';

const MODEL = `timelock.extend({
  abi: [
    'error DelayTooLong(uint256 asked)',
    'event CancelledBy(address indexed account)',
    'event MinDelayChange(uint256 indexed oldDuration, uint256 newDuration)',
    'function version() pure returns (string)',
  ],
  events: { CallSalt() {} },
  rules: {
    version: (): string => 'one',
    updateDelay(tx, delay) {
      tx.super.updateDelay(delay);
      if (delay > 30n * DAYS) tx.revert('DelayTooLong', delay);
    },
    cancel(tx, id) {
      tx.super.cancel(id);
      tx.emit('CancelledBy', tx.sender);
    },
  },
})`;

const MINE = "{ id: 'MINE', claim: '', when: '', applies: () => true, holds: () => true }";
const schedule = { from: 'admin', call: 'timelock.schedule', args: ['user1', '0', '0x', '0x0', '0x0', '172800'] };
const updateDelay = { from: 'timelock', call: 'timelock.updateDelay', args: ['99999999'] };

describe('a config', () => {
  let artifacts;
  before(async () => (artifacts = await editedBuild('timelock', DIFFERENT)));

  function project(build, more = '') {
    const cwd = scratchFolder();
    fs.cpSync(build, path.join(cwd, 'built'), { recursive: true });
    const config = configFile(
      `export default defineConfig({ artifacts: 'built', suite: 'timelock', ${more} timelock: { model: ${MODEL} } });`,
      cwd,
    );
    return { cwd, config };
  }

  it('is found in the working folder and used by every worker, and flags win over it', async () => {
    const { cwd } = project(artifacts, 'workers: 1,');
    const { status, stdout } = await lockstep(['run', '--json', '--seed', '1', '--sequences', '10', '--workers', '2'], {
      cwd,
    });
    const report = JSON.parse(stdout);
    expect([status, report.config, report.search.workers]).to.deep.equal([0, 'lockstep.config.ts', 2]);
    expect(report.outcomes['timelock.updateDelay'].DelayTooLong).to.be.above(0);
    expect(report.outcomes['timelock.version'].success).to.be.above(0);
    expect(
      (await lockstep(['replay', traceFile([updateDelay]), '--no-config', '--artifacts', 'built'], { cwd })).status,
    ).to.equal(1);
  });

  it("finds a bug at the edge of a user's rule, and prints a command that replays it from anywhere", async () => {
    const { config } = project(await editedBuild('timelock', [...DIFFERENT, replace('> 30 days', '>= 30 days')]));
    const { failures } = await run({ config, seed: 1, sequences: 30, workers: 1, out: scratchFolder() });
    expect(failures[0].story.map(({ step }) => step)).to.deep.equal(['timelock: timelock.updateDelay(30 days)']);
    expect((await lockstep(failures[0].command.split(' ').slice(2))).stdout).to.include('unexpected DelayTooLong');
  });

  it("lets a trace name the user's functions and errors", async () => {
    const steps = [
      { from: 'user1', call: 'timelock.version', expect: { returns: ['one'] } },
      { ...updateDelay, expect: { reverts: 'DelayTooLong', args: ['99999999'] } },
    ];
    assertPassed(await replay(traceFile(steps), { config: project(artifacts).config }));
  });

  it("is not needed to decode the build's errors", async () => {
    const { failures } = await replay(traceFile([updateDelay]), { artifacts });
    expect(failures[0].differences[0].bytecode).to.equal('reverts DelayTooLong(99999999)');
  });

  it('has invariants that read any getter of the build, and that replace one by its ID', async () => {
    const failuresWith = async (id, version) => {
      const holds = `({ after }) => after.view('timelock.version') === '${version}'`;
      const config = configWith(
        `invariants: [invariant({ id: '${id}', claim: 'Mine.', when: 'always', applies: () => true, holds: ${holds} })]`,
      );
      const report = await replay(traceFile([schedule]), { artifacts, config });
      return [report.claims[id], report.invariants[id], report.failures.flatMap(({ broken }) => broken)];
    };
    expect(await failuresWith('MINE', 'one')).to.deep.equal(['Mine.', 1, []]);
    expect(await failuresWith('TL-G15', 'two')).to.deep.equal(['Mine.', 1, ['TL-G15']]);
  });

  it('has invariants whose try and catch cannot hide a getter', async () => {
    const holds = ({ after }) => {
      try {
        return after.view('timelock.getTimestamp', `0x${'1'.repeat(64)}`) === 9n;
      } catch {
        return true;
      }
    };
    const config = { invariants: [{ id: 'MINE', claim: 'No.', when: 'always', applies: () => true, holds }] };
    expect((await replay(traceFile([schedule]), { config })).failures[0].broken).to.deep.equal(['MINE']);
  });

  it('gives up its time for a number of sequences', async () => {
    const options = { config: { time: 1e-9 }, suite: 'timelock', seed: 1, sequences: 2, out: scratchFolder() };
    expect((await run(options)).search.sequences).to.equal(2);
  });

  it('has the functions that only the second build has listed, if they were never called', async () => {
    const upgradeTo = await editedBuild('timelock', [addMember('function added() external {}')]);
    const { neverCalled } = await replay(traceFile([{ upgrade: true }, schedule]), { config: { upgradeTo } });
    expect(neverCalled).to.include('timelock.added()');
  });

  it('still judges a refusal that no extension explains', async () => {
    const broken = await editedBuild('timelock', [...DIFFERENT, replace('delay < minDelay', 'delay <= minDelay')]);
    const { failures } = await replay(traceFile([schedule]), { config: project(broken).config });
    expect(failures[0].broken).to.deep.equal(['TL-ALLOWED-REVERT']);
  });

  it('has the functions that only a second build has called after the upgrade', async () => {
    const upgradeTo = await editedBuild('timelock', [
      addMember('function version() external pure returns (uint256) { return 1; }'),
    ]);
    const config = configWith(
      "timelock: { model: timelock.extend({ abi: ['function version() pure returns (uint256)'], optional: ['version'], rules: { version: () => 2n } }) }",
    );
    const { failures } = await run({
      config,
      upgradeTo,
      suite: 'timelock',
      seed: 1,
      sequences: 8,
      workers: 1,
      out: scratchFolder(),
    });
    expect(failures[0].differences[0]).to.include({ field: 'timelock.version()', model: '2', bytecode: '1' });
  });

  describe('with a mistake', () => {
    it('does not pass if a rule is never compared', async () => {
      const config = configWith(
        "timelock: { model: timelock.extend({ rules: { updateDelay: (tx) => tx.call(tx.self, 'getMinDely()') } }) }",
      );
      const { message } = await rejection(
        run({ config, suite: 'timelock', seed: 1, sequences: 2, workers: 1, out: scratchFolder() }),
      );
      expect(message).to.include(
        'no successful call to timelock.updateDelay could be compared, since the model does not cover getMinDely()',
      );
    });

    const extending = (layer) => `export default { timelock: { model: timelock.extend({\n${layer}\n}) } };`;
    const withKeys = (keys) => `export default { ${keys} };`;

    for (const [text, message] of [
      ['export default {\n  artifacts: ,\n};', /line 3: .*Unexpected token/],
      ['export const config = {};', /has no config/],
      ["import missing from './missing.ts';\nexport default missing;", /Cannot find module '.\/missing.ts'/],
      ['\nexport default { time: nonsense };', /line 3: nonsense is not defined/],
      [withKeys("artefacts: 'out'"), /unknown key "artefacts"; did you mean "artifacts"/],
      [
        withKeys("timelock: { proxy: 'uups' }"),
        /timelock.proxy: expected "beacon" or "erc1967" or "none", found "uups"/,
      ],
      [withKeys('timelock: timelock'), /timelock: a description goes under "model"/],
      [withKeys('timelock: { model: escrow }'), /timelock.model: must extend the timelock's description/],
      [
        withKeys("timelock: { args: [60, ['admn'], [], 'zero'] }"),
        /timelock: args\[1]\[0]: unknown name "admn"; did you mean "admin"/,
      ],
      [withKeys("timelock: { initializer: 'initialise' }"), /timelock: initializer: unknown function "initialise"/],
      [
        withKeys("timelock: { calls: [{ call: 'timelock.updateDelay', args: [1] }] }"),
        /timelock: calls\[0]: .* reverts TimelockUnauthorizedCaller/,
      ],
      [withKeys("helpers: { admin: 'Oracle' }"), /helpers.admin: this name is taken/],
      [withKeys('contracts: { vault: {} }'), /contracts.vault.model: is missing/],
      [withKeys('timelock: { model: undefined }'), /timelock.model: is missing/],
      [withKeys(`invariants: [{ ...${MINE}, on: [] }]`), /invariants\[0].on: must be a list of one or more/],
      [
        withKeys(
          `escrow: { model: escrow.extend({ invariants: [${MINE}] }) }, timelock: { model: timelock.extend({ invariants: [${MINE}] }) }`,
        ),
        /escrow and timelock both have an invariant with the ID MINE/,
      ],
      [extending('observation: { wach: () => [] }'), /observation: unknown key "wach"/],
      [extending('observation: { watch() {} }'), /observation.watch: must return a list of query/],
      [extending('state: { n: { initial: 0n, shownBy: 5 } }'), /state.n.shownBy: must be a getter's name/],
      [extending('state: { n: { initial: new Map(), shownBy: [] } }'), /state.n.initial: must be a Mapping/],
      [extending('generators: { flows: [function* () {}] }'), /generators.flows: must be a list of \[weight/],
      [extending('generators: { arguments: { updateDelay: [1n] } }'), /updateDelay: must be a fast-check arbitrary/],
      [extending("reverts: { cancel: 'Late' }"), /reverts.cancel: must be a list/],
      [extending("rules: { schedule() { throw 'no'; } }"), /its code threw "no"/],
      [withKeys("invariants: [{ id: 'X' }]"), /invariants\[0].claim: must be a string/],
      [
        withKeys("invariants: [{ id: 'X', claim: '', when: '', on: ['timelock.cancl'], applies() {}, holds() {} }]"),
        /invariant X: on: unknown function "timelock.cancl"/,
      ],
      [withKeys("accept: [{ call: 'timelock.cancel', event: 'Cancelled' }]"), /accept\[0].reason: is missing/],
      [
        withKeys("accept: [{ call: 'timelock.cancel', event: 'Canceled', reason: 'r' }]"),
        /accept\[0].event: unknown event "Canceled"/,
      ],
      [withKeys("accept: [{ event: 'Cancelled', reason: 'r' }]"), /accept\[0].call: is missing/],
      [extending('rules: { cancl() {} }'), /line 2: rules: unknown function "cancl"; did you mean "cancel"/],
      [extending("rules: { schedule(tx) { tx.revert('Late'); } }"), /line 3: unknown error "Late"/],
      [
        extending("rules: { schedule(tx) { tx.emit('Cancelled', 1n); } }"),
        /line 3: timelock.schedule: emit\('Cancelled'\) takes \(bytes32 id\)/,
      ],
      [extending('rules: { schedule(tx) { tx.state.minDelay += 1; } }'), /line 3: Cannot mix BigInt/],
      [
        extending('rules: { schedule(tx) { tx.state.paused = true; } }'),
        /a rule writes state.paused, which "state" does not declare/,
      ],
      [
        extending('rules: { getMinDelay: () => 5 }'),
        /timelock.getMinDelay: it returns \(uint256\), but the rule gave \(5\)/,
      ],
      [
        extending("abi: ['function pause()'], rules: { pause() {} }"),
        /lacks functions that the model of the timelock needs:\n {2}pause\(\)/,
      ],
    ]) {
      it(`says ${message.source.replaceAll('\\', '')}`, async () => {
        const error = await rejection(replay(traceFile([schedule]), { config: configFile(text) }));
        expect(error).to.be.instanceOf(InputError);
        expect(error.message).to.match(message).and.include('lockstep.config.ts');
      });
    }

    it("does not skip a rule that calls a helper's function without a rule", async () => {
      const rule = "cancel: (tx) => tx.call(tx.world.system.member('oracle').address, 'owner()')";
      const config = configWith(
        `helpers: { oracle: 'AssetManager' }, timelock: { model: timelock.extend({ rules: { ${rule} } }) }`,
      );
      const trace = traceFile([{ from: 'admin', call: 'timelock.cancel', args: ['0x0'] }]);
      expect((await rejection(replay(trace, { config, artifacts }))).message).to.include(
        'line 2: a rule calls oracle.owner, which has no rule',
      );
    });

    it('exits 2, even if a worker meets it first', async () => {
      const text = `import { threadId } from 'node:worker_threads';\n${extending(
        "rules: { cancel(tx, id) { if (threadId > 1) throw new Error('oops'); tx.super.cancel(id); } }",
      )}`;
      const { status, stderr } = await lockstep([
        'run',
        '--config',
        configFile(text),
        '--time',
        '50',
        '--workers',
        '2',
      ]);
      expect(stderr).to.match(/lockstep.config.ts: line 4: oops/);
      expect(status).to.equal(2);
    });
  });
});
