import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { InputError } from '../../../harness/errors.ts';
import { type ExportOptions, exportTrace, timelock } from '../../../harness/index.ts';
import { packageRoot } from '../../../harness/package-root.ts';
import { parseEntry } from '../../../model/core/abi.ts';
import { revertWithoutData } from '../../../model/core/revert.ts';
import { addMember, insertBefore } from '../../../tools/solidity/edits.ts';
import { localSolc } from '../../../tools/solidity/solc.ts';
import { bugBuild, editedBuild } from '../../support/builds.ts';
import { rejection } from '../../support/scratch.ts';
import { folderWith } from '../trace/scratch.ts';
import { HOSTILE_TEXT, payload, step, traceFile } from './traces.ts';

const BUNDLED = path.join(packageRoot, 'dist', 'contracts');
const REACT = parseEntry('function react()').selector;
const deposit = step('module', 'escrow.createEscrow', '5', 'user1', 'erc20', '0');
const claim = step('module', 'escrow.claim', '1', '5', 'user2');

function functionIn(source: string, name: string): string {
  const start = source.indexOf(`function ${name}(`);
  expect(start, name).to.be.above(0);
  return source.slice(start, source.indexOf('\n    }', start));
}

async function refusalOf(steps: readonly object[], options?: ExportOptions): Promise<string> {
  const error: unknown = await exportTrace(traceFile('refused', { steps }), options).catch((thrown: unknown) => thrown);
  expect(error).to.be.instanceOf(InputError);
  return (error as InputError).message;
}

describe('exportTrace', () => {
  const file = traceFile('9 "odd" näme', {
    title: HOSTILE_TEXT,
    steps: [
      { ...deposit, note: HOSTILE_TEXT },
      step('module', 'escrow.withdraw', '7', 'MAX'),
      step(
        'admin',
        'timelock.schedule',
        'timelock',
        '0',
        payload('timelock.updateDelay', '60'),
        '0x0',
        '0x1',
        '172800',
      ),
      { wait: '172800' },
      step('admin', 'timelock.scheduleBatch', ['user1'], ['1'], ['0x'], '0x0', '0x0', '172800'),
      step('user1', 'escrow.supportsInterface', '0x01ffc9a7'),
      step('user1', 'erc20.transfer', `0x${'ab'.repeat(20)}`, '1'),
    ],
  });
  let source: string;

  before(async () => {
    source = await exportTrace(file);
  });

  it('is valid Solidity without imports or warnings, whatever text the trace holds', async () => {
    const { errors = [], sources } = await localSolc(
      { 'a.t.sol': source },
      { outputSelection: { '*': { '*': ['abi'] } } },
    );
    expect(errors.map(({ formattedMessage }) => formattedMessage)).to.deep.equal([]);
    expect(sources).to.have.keys('a.t.sol');
    expect(source.match(/forge-config:.*/g)).to.deep.equal(['forge-config: default.isolate = true']);
  });

  it('takes each step under its description, and asserts outcome, logs and state', () => {
    expect(source).to.include('// module: escrow.createEscrow(5, user1, erc20, 0)');
    expect(functionIn(source, 'step1'))
      .to.include('abi.encodeWithSignature("createEscrow(uint256,address,address,uint256)", 5, user1, erc20, 0)')
      .and.include('expectOutcome(result, answers(abi.encode(1)));')
      .and.include(
        'logs[0] = logged(erc20, "Transfer(address,address,uint256)", abi.encode(user1, escrow), abi.encode(5));',
      )
      .and.include('reserve(1, erc20, 0), 5);')
      .and.include('activeEscrows(module), 1);');
    expect(functionIn(source, 'step2')).to.include('reverts("EscrowManager__EscrowNotFound(uint256)", abi.encode(7))');
    expect(functionIn(source, 'step3')).to.include('abi.encodeWithSignature("updateDelay(uint256)", 60)');
    expect(functionIn(source, 'step4')).to.include('vm.warp(1700172800);').and.include('isOperationReady');
  });

  it("calls an operation's id op1", () => {
    const [, id] = /constant op1 = (0x\w{64});/.exec(source) ?? [];
    expect(source.split(id)).to.have.length(2);
    expect(functionIn(source, 'step4')).to.include(
      'expectView("timelock.isOperationReady(op1)", timelock, abi.encodeWithSignature("isOperationReady(bytes32)", op1)',
    );
  });

  it('does not let the bundled contracts stand in for the ones under test', () => {
    expect(source).to.include('MAY_TEST_EMBEDDED = false');
    expect(source).to.include('requireOwn(ESCROW_ARTIFACT)').and.not.include('requireOwn(BOND_ARTIFACT)');
  });

  it("asserts the model's values on a faulty build, with the facts that differ", async () => {
    const steps = [
      step('module', 'escrow.createEscrow', '5', 'user1', 'bond', 'BOND_ID'),
      step('admin', 'escrow.registerModule', 'MARKETPLACE', 'outsider'),
    ];
    const faulty = await exportTrace(traceFile('wiped', { steps }), {
      artifacts: await bugBuild('registration-wipes-latest-escrow'),
    });
    expect(faulty).to.include('fails at step 2').and.include('MAY_TEST_EMBEDDED = true');
    expect(functionIn(faulty, 'step2')).to.match(/"escrow.getEscrow\(1\)".*abi.encode\(user1, 4, bond, BOND_ID, 5, /);
  });

  it('uses a second build only for a trace that upgrades', async () => {
    const upgrading = await exportTrace(traceFile('upgrade', { steps: [deposit, { upgrade: true }] }), {
      upgradeTo: BUNDLED,
    });
    expect(upgrading).to.include('prepareUpgrade(escrow, codeOf(ESCROW_ARTIFACT, ');
    expect(await exportTrace(file, { upgradeTo: BUNDLED })).to.equal(source);
  });

  describe('into a folder', () => {
    const short = traceFile('short', { steps: [deposit, claim] });
    const read = (file) => fs.readFileSync(file, 'utf8');
    const sharedIn = (folder) => fs.readdirSync(path.join(folder, 'lockstep')).sort();

    it('writes a short test, and what tests share only once', async () => {
      const folder = path.join(folderWith(), 'test');
      const out = path.join(folder, 'Short.t.sol');
      expect(await exportTrace(short, { out })).to.equal(read(out));
      expect(read(out).split('\n')).to.have.length.below(70);
      const first = sharedIn(folder);
      await exportTrace(file, { out: path.join(folder, 'Other.t.sol') });
      expect(sharedIn(folder).filter((name) => !name.startsWith('Checks'))).to.deep.equal(first);

      const otherWorld = traceFile('unprotected', { setup: { protectEscrow: false }, steps: [deposit] });
      await exportTrace(otherWorld, { out: path.join(folder, 'Unprotected.t.sol') });
      expect(sharedIn(folder).filter((name) => !first.includes(name) && !name.startsWith('Checks')))
        .to.have.length(1)
        .and.match(/^World-/);
    });

    it('writes a test again, but replaces no file and imports none that was edited', async () => {
      const folder = folderWith();
      const out = path.join(folder, 'Short.t.sol');
      const text = await exportTrace(short, { out });
      const names = sharedIn(folder);
      const [first, world] = [names[0], names.at(-1)].map((name) => path.join(folder, 'lockstep', name));
      fs.rmSync(first);
      fs.writeFileSync(world, read(world).replaceAll('\n', '\r\n'));
      await exportTrace(short, { out });
      expect(sharedIn(folder)).to.deep.equal(names);

      const other = traceFile('other', { setup: { protectEscrow: false }, steps: [deposit] });
      expect((await rejection(exportTrace(other, { out }))).message).to.include(`${out}: exists with other content`);
      expect([read(out), sharedIn(folder)]).to.deep.equal([text, names]);

      fs.writeFileSync(world, '// Edited');
      const second = await exportTrace(short, { out: path.join(folder, 'Second.t.sol') });
      expect(second).to.include(`import "./lockstep/${path.basename(world, '.t.sol')}-2.t.sol";`);
      expect(read(world)).to.equal('// Edited');
    });
  });

  it('refuses a trace whose failure the test would not show', async () => {
    expect(await refusalOf([{ ...deposit, expect: { reverts: '' } }])).to.match(/step 1: .*"expect" disagrees/);
  });

  it('refuses a failure of --strict-writes, and says when the build passes the trace', async () => {
    const strict = traceFile('strict', { title: 'escrow.createEscrow: escrow unexplained write', steps: [deposit] });
    expect((await rejection(exportTrace(strict))).message).to.include('only --strict-writes sees');
    const notes: string[] = [];
    await exportTrace(file, { onNote: (note) => notes.push(note) });
    expect(notes.join()).to.include('passes on this build');
  });

  it('refuses the differences that forge cannot see', async () => {
    const artifacts = await editedBuild('timelock', [
      insertBefore('emit MinDelayChange($._minDelay, newDelay);', 'if (newDelay == 2) { assembly { sstore(77, 1) } }'),
      addMember('function halt() external pure { assembly { invalid() } }'),
      addMember(`function relay(address to) external {
        assembly { log0(0, 0) }
        (bool ok,) = to.call(abi.encodeWithSignature("react()"));
        require(ok);
      }`),
    ]);
    const model = timelock.extend({
      abi: ['function halt()', 'function relay(address to)'],
      rules: { halt: () => revertWithoutData(), relay: (tx, to) => void tx.send(to, 0n, REACT) },
    });
    const options = { artifacts, config: { timelock: { model }, strictWrites: true } };
    const arm = step('user1', 'puppet.arm', ['puppet'], [payload('puppet.fail', '0x')], false);
    for (const [steps, cause] of [
      [[step('timelock', 'timelock.updateDelay', '2')], 'only --strict-writes sees'],
      [[step('user1', 'timelock.halt')], 'look the same in forge'],
      [[arm, step('user1', 'timelock.relay', 'puppet')], 'an extra log'],
    ])
      expect(await refusalOf(steps, options)).to.include(cause);
  });

  describe('of a call that has no rule, or that shares a transaction', () => {
    const build = () =>
      editedBuild('escrow', [
        addMember('bool transient used; address guardian;'),
        addMember('function setGuardian() external { guardian = msg.sender; }'),
        addMember('function unplug() external { _storage().assetManager = msg.sender; }'),
        addMember('function seize() external { _setOwner(msg.sender); }'),
        insertBefore('_payOut(escrow, amount, beneficiary);', 'if (used || amount == 2) return; used = true;'),
      ]);
    const claimOf = (amount, options = {}) => ({ ...step('module', 'escrow.claim', '1', amount, 'user2'), ...options });
    const [setGuardian, unplug] = [step('user1', 'escrow.setGuardian'), step('user1', 'escrow.unplug')];

    it('refuses what a test could not show', async () => {
      const options = { artifacts: await build() };
      for (const [steps, cause] of [
        [[deposit, setGuardian], 'keeps every guarantee on this build'],
        [[{ ...setGuardian, expect: { reverts: '' } }], 'only its "expect" disagrees'],
        [[deposit, claimOf('1'), claimOf('1', { sameTransaction: true, gas: '500000' })], 'would cost less in forge'],
        [[{ wait: '1', chainId: `${2n ** 64n}` }, deposit, claimOf('2')], 'the greatest that forge has'],
      ])
        expect(await refusalOf(steps, options)).to.include(cause);
    });

    it('gives the failing call a transaction of its own, if it fails like that too', async () => {
      const steps = [deposit, claimOf('2', { sameTransaction: true, gas: '500000' })];
      const test = await exportTrace(traceFile('apart', { steps }), { artifacts: await build() });
      expect(functionIn(test, 'step2')).to.include('sendAlone(module, withGasRisingFrom(500000, ');
    });

    it('leaves out a breach that the config accepts, as a run takes it back', async () => {
      const accept = [{ invariant: 'ESCR-MODULES', call: 'escrow.unplug', reason: 'On purpose' }];
      const artifacts = await build();
      const steps = [unplug, step('user1', 'escrow.seize')];
      const test = await exportTrace(traceFile('accepted', { steps }), { artifacts, config: { accept } });
      expect(functionIn(test, 'breach2'))
        .to.include('changedThen("escrow.owner()")')
        .and.not.match(/unplug|assetManager/);
    });
  });

  it('writes nothing once it is interrupted', async () => {
    const [out, signal] = [path.join(folderWith(), 'Trace.t.sol'), AbortSignal.abort()];
    expect(await rejection(exportTrace(file, { out, signal }))).to.equal(signal.reason);
    expect(fs.existsSync(out)).to.equal(false);
  });

  it('refuses a step that cannot be run, after the failing step too', async () => {
    const artifacts = await bugBuild('claim-keeps-reserve');
    const tooRich = { from: 'user1', call: 'timelock', value: 'MAX' };
    expect(await refusalOf([deposit, claim, tooRich], { artifacts })).to.match(
      /refused.json: step 3: user1 cannot send/,
    );
    expect(await refusalOf([deposit, claim, { upgrade: true }], { artifacts })).to.match(/step 3: .*--upgrade-to/);
  });

  it('refuses a failure of the embedded first build, which no fix would reach', async () => {
    const builds = { artifacts: await bugBuild('claim-keeps-reserve'), upgradeTo: BUNDLED };
    expect(await refusalOf([deposit, claim, { upgrade: true }], builds)).to.include('fails before the upgrade');
  });
});
