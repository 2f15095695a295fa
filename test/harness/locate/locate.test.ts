import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { type Failure, formatReport, invariant, replay, type ReplayOptions } from '../../../harness/index.ts';
import { editedTarget, inFile, remove } from '../../../tools/solidity/edits.ts';
import { collectSources } from '../../../tools/solidity/sources.ts';
import { bugBuild } from '../../support/builds.ts';
import { mappedBuild } from '../../support/mapped.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';
import { lockstep } from '../cli/lockstep.ts';
import { step } from '../export/traces.ts';
import { buggyEscrow, buggyTimelock, CASES, itLocatesEveryCase } from './cases.ts';

const GOVERNANCE = 'contracts/Governance.sol';
const EXAMPLE_CONFIG = 'examples/timelock/lockstep.config.ts';

function governance(from: string, to: string): Promise<string> {
  const text = fs.readFileSync(`examples/timelock/${GOVERNANCE}`, 'utf8');
  expect(text).to.include(from);
  return mappedBuild({ name: 'Governance', file: GOVERNANCE, overrides: { [GOVERNANCE]: text.replace(from, to) } });
}

const updateDelay = (delay: number): object => step('timelock', 'timelock.updateDelay', `${delay}`);

/** The first failure's places, each as its action and the first line of its text. */
async function placesOf(steps: readonly object[], options: ReplayOptions): Promise<string[]> {
  const { failures } = await replay(traceFile([...steps]), options);
  return (failures[0] as Failure).places.map(({ action, stack }) => `${action}: ${stack[0]?.text.split('\n')[0]}`);
}

describe('the place of a failure', () => {
  const buggy = (): Promise<string> => mappedBuild(buggyEscrow, buggyTimelock);
  const underflow = CASES['an underflow']?.steps ?? [];

  describe('in an optimized build', () => {
    const sources = {
      ...collectSources(buggyEscrow.file, buggyEscrow.overrides),
      ...collectSources(buggyTimelock.file, buggyTimelock.overrides),
    };
    itLocatesEveryCase(
      async () => ({ artifacts: await buggy() }),
      (file, line) => sources[file.replace(/^node_modules\//, '')]?.split('\n')[line - 1],
    );
  });

  it('is the same on the plain engine', async () => {
    const artifacts = await buggy();
    const places = await placesOf(underflow, { artifacts, engine: 'plain' });
    expect(places[0]).to.equal('reverted: escrow.amount -= amount;');
    expect(places).to.deep.equal(await placesOf(underflow, { artifacts }));
  });

  it("is in the model's TypeScript when the compiled model runs", async () => {
    const { stdout } = await lockstep(['replay', traceFile([...underflow]), '--artifacts', await buggy()]);
    const [, file = '', line] = /The model reverts at (.*):(\d+), in escrowToDrawOn/.exec(stdout) ?? [];
    expect(file).to.equal(path.resolve('model/escrow/rules.ts'));
    expect(fs.readFileSync(file, 'utf8').split('\n')[Number(line) - 1]).to.include('InsufficientBalance');
  });

  it('has the rule of a config', async () => {
    const artifacts = await governance('newDelay > MAX_DELAY', 'newDelay > 2 * MAX_DELAY');
    expect(await placesOf([updateDelay(2_592_001)], { artifacts, config: EXAMPLE_CONFIG })).to.deep.equal([
      'no check: function updateDelay(uint256 newDelay) public override {',
      "reverts: if (delay > 30n * DAYS) tx.revert('DelayTooLong', delay);",
    ]);
  });

  it('is in the constructor if that refuses its arguments', async () => {
    const artifacts = await governance('guardian = guardian_;', 'guardian = guardian_;\nassert(delay < 1 days);');
    expect(await placesOf([updateDelay(1)], { artifacts, config: EXAMPLE_CONFIG })).to.deep.equal([
      'reverted: assert(delay < 1 days);',
      'rule: construct(tx, delay, council, guardian) {',
    ]);
  });

  it('is where an immutable was set', async () => {
    const artifacts = await governance('guardian = guardian_;', 'guardian = council;');
    const places = await placesOf([updateDelay(1)], { artifacts, config: EXAMPLE_CONFIG });
    expect(places[0]).to.equal('wrote: guardian = council;');
  });

  it('is where the deployment made a wrong write', async () => {
    const grant = '_grantRole(CANCELLER_ROLE, address(this));';
    const artifacts = await governance(grant, `${grant}\n_grantRole(PROPOSER_ROLE, guardian_);`);
    const { failures } = await replay(traceFile([updateDelay(1)]), { artifacts, config: EXAMPLE_CONFIG });
    expect(failures[0]?.places[0]?.stack.map(({ text }) => text)).to.deep.equal([
      '_roles[role].hasRole[account] = true;',
      '_grantRole(PROPOSER_ROLE, guardian_);',
    ]);
  });

  it('is the initializer of an implementation that anyone can initialize', async () => {
    const edit = inFile('contracts/TimelockController.sol', remove('_disableInitializers();'));
    const artifacts = await mappedBuild(editedTarget('timelock', [edit]));
    expect((await placesOf([updateDelay(1)], { artifacts }))[0]).to.match(/^no check: function initialize\(/);
  });

  it("is in a bundled contract, at the write that breaks the user's invariant", async () => {
    const floor = invariant({
      id: 'DELAY-FLOOR',
      claim: 'The delay is an hour or more.',
      when: 'it is updated',
      on: ['timelock.updateDelay'],
      applies: ({ ok }) => ok,
      holds: ({ after }) => after.view('timelock.getMinDelay') >= 3600n,
    });
    const { failures } = await replay(traceFile([updateDelay(1)]), { invariants: [floor] });
    const [write, claim] = failures[0]?.places.map(({ stack }) => stack[0]) ?? [];
    expect(write?.text).to.equal('$._minDelay = newDelay;');
    expect(fs.readFileSync(claim?.file ?? '', 'utf8').split('\n')[(claim?.line ?? 0) - 1]).to.include(
      "id: 'DELAY-FLOOR'",
    );
  });

  it("has the model's side without source maps, and says once that they are missing", async () => {
    const folder = scratchFolder();
    for (const name of ['a', 'b'])
      traceFile(
        [step('outsider', 'escrow.createEscrow', '5', 'user1', 'erc20', '0')],
        {},
        path.join(folder, `${name}.json`),
      );
    const report = await replay(folder, { artifacts: await bugBuild('anyone-creates-escrows') });
    expect(report.failures.map(({ places }) => places.map(({ action }) => action))).to.deep.equal([
      ['reverts'],
      ['reverts'],
    ]);
    expect(formatReport(report).match(/no source maps/g)).to.have.length(1);
  });
});
