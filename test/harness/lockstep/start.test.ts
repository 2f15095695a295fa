import { expect } from 'chai';
import { readTrace, replay, run } from '../../../harness/index.ts';
import { inFile, insertAfter, insertBefore, remove, replace } from '../../../tools/solidity/edits.ts';
import { bugBuild, editedBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const quick = (options) => run({ seed: 1, sequences: 24, workers: 1, out: scratchFolder(), ...options });
const WALLET = '0x000000000000000000000000000c0ffee1234567';
const atTheEnd = (code) => insertBefore('emit MinDelayChange(0, minDelay);', code);

describe('deployment', () => {
  for (const [fault, code, field] of [
    ['a hard-coded admin', '_grantRole(0, address(0xC0FFEE1234567));', `hasRole(0x0, ${WALLET})`],
    [
      'a stand-in for a missing admin',
      'if (admin == address(0)) _grantRole(0, address(0xC0FFEE1234567));',
      `hasRole(0x0, ${WALLET})`,
    ],
    [
      'executors that may cancel',
      'if (executors.length > 0) _grantRole(CANCELLER_ROLE, executors[0]);',
      'hasRole(CANCELLER_ROLE, user3)',
    ],
    [
      'an empty list that opens execution',
      'if (executors.length == 0) _grantRole(EXECUTOR_ROLE, address(0));',
      'hasRole(EXECUTOR_ROLE, zero)',
    ],
    ['a narrowed delay', '$._minDelay = uint64(minDelay);', 'getMinDelay()'],
  ]) {
    it(`shows ${fault}, in a trace that replays`, async () => {
      const artifacts = await editedBuild('timelock', [atTheEnd(code)]);
      // A call to `initialize` may show it first.
      const { failures } = await quick({ artifacts, suite: 'timelock', keepGoing: true });
      const failure = failures.find(({ step }) => step === 0);
      expect(failure).to.include({ step: 0, during: 'deployment', confirmed: true });
      expect(failure.differences.map((difference) => difference.field)).to.include(`timelock.${field}`);
      expect((await replay(failure.trace, { artifacts })).failures[0].differences).to.deep.equal(failure.differences);
      expect(await replay(failure.trace)).to.include({ verdict: 'passed' });
    });
  }

  it('shows a hard-coded ADMIN of the escrow', async () => {
    const edit = insertAfter('_setFirstOwner(firstOwner);', '_grantRoles(address(0xC0FFEE1234567), ADMIN);');
    const [{ differences }] = (await quick({ artifacts: await editedBuild('escrow', [edit]) })).failures;
    expect(differences).to.deep.equal([{ field: `escrow.rolesOf(${WALLET})`, model: '0', bytecode: '1' }]);
  });

  it('shows an asset manager that starts without an owner', async () => {
    const [failure] = (await quick({ artifacts: await bugBuild('value-asset-manager-starts-without-an-owner') }))
      .failures;
    expect(failure).to.include({ step: 0, during: 'deployment', confirmed: true });
  });

  describe('with arguments that the model would not take', () => {
    const setup = { deployWith: { escrow: ['zero', 'zero', 'zero'] } };
    const file = traceFile([{ from: 'user1', call: 'escrow.owner' }], { setup });

    it('is refused on replay', async () => {
      expect((await rejection(replay(file))).message).to.include(
        `${file}: setup: EscrowManager reverts NewOwnerIsZeroAddress() when deployed with initialize(zero, zero, zero)`,
      );
    });

    it('fails if the build takes them', async () => {
      const edit = replace('_setFirstOwner(firstOwner);', '_initializeOwner(firstOwner);');
      const { failures } = await replay(file, { artifacts: await editedBuild('escrow', [edit]) });
      expect(failures[0]).to.include({ step: 0, during: 'deployment' });
      expect(failures[0].differences[0].model).to.include('NewOwnerIsZeroAddress');
    });
  });

  it('does not stop --keep-going, and hides no later failure from a replay', async () => {
    const artifacts = await editedBuild('timelock', [
      inFile('contracts/TimelockController.sol', remove('_disableInitializers();')),
      atTheEnd('_grantRole(0, address(0xC0FFEE1234567));'),
      replace('emit Cancelled(id);', ''),
    ]);
    const { failures, steps } = await quick({ artifacts, suite: 'timelock', keepGoing: true, sequences: 8 });
    expect(steps).to.be.above(100);
    expect(failures.map(({ title }) => title)).to.include.members([
      "deployment: timelock implementation's initialize",
      'deployment: timelock.hasRole differs',
      'timelock.cancel: timelock.Cancelled log',
    ]);
    for (const { trace, title } of failures) {
      expect(readTrace(trace).title).to.equal(title);
      expect((await replay(trace, { artifacts })).failures[0].title).to.equal(title);
    }
  });
});
