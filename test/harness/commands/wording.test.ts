import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import * as Hash from 'ox/Hash';
import { accounts, assertPassed, formatReport, operationId, replay, type Report } from '../../../harness/index.ts';
import { ZERO_BYTES32 } from '../../../model/core/values.ts';
import { addMember, remove } from '../../../tools/solidity/edits.ts';
import { bugBuild, editedBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';

const OPERATION = ['user1', '0', '0x', '0x0', '0x0'];
const schedule = (operation = OPERATION): object => ({
  from: 'admin',
  call: 'timelock.schedule',
  args: [...operation, '172800'],
});

const SUBCLASS = `
bytes32 public constant GUARDIAN_ROLE = keccak256("GUARDIAN_ROLE");
error TooSoon(uint256 gracePeriod);
uint256 public notes;
function note() external { ++notes; }
function halt() external onlyRole(GUARDIAN_ROLE) { notes = 0; }
function linger() external { ++notes; revert TooSoon(3 days); }
function appoint(address account) external { _grantRole(PROPOSER_ROLE, account); }`;

describe('a report on a subclass', () => {
  let artifacts: string;
  const replayed = (...steps: object[]): Promise<Report> => replay(traceFile(steps), { artifacts });
  const call = (name: string, ...args: string[]): object => ({ from: 'user1', call: `timelock.${name}`, args });

  before(async () => {
    artifacts = await editedBuild('timelock', [addMember(SUBCLASS), remove('delete $._timestamps[id];')]);
  });

  it('sorts the functions by how they were checked', async () => {
    const report = await replayed(schedule(), call('note'), call('halt'), call('updateDelay', '1'));
    expect(report).to.include({ verdict: 'passed', steps: 2, unpredictedSteps: 2 });
    expect(report.functions).to.deep.equal({
      predicted: ['timelock.schedule'],
      guaranteesOnly: ['timelock.note'],
      neverSucceeded: ['timelock.halt', 'timelock.updateDelay'],
    });
  });

  it('passes a trace in which no call has a rule', async () => {
    assertPassed(await replayed(call('note')), ['TL-ROLES']);
  });

  it('lists the guarantees only where the build has functions for them to judge', async () => {
    expect((await replayed(schedule())).notEvaluated).to.include('TL-ROLES');
    expect((await replay(traceFile([schedule()]))).invariants)
      .to.include.keys('TL-G15')
      .and.not.include.keys('TL-ROLES');
  });

  it('lists no invariant of a contract that it does not test', async () => {
    const { invariants, claims } = await replayed(schedule());
    expect([...Object.keys(invariants), ...Object.keys(claims)].filter((id) => !id.startsWith('TL-'))).to.be.empty;
  });

  it("names the subclass's own roles and durations", async () => {
    const outcomes: (string | undefined)[] = [];
    await replay(traceFile([call('halt'), call('linger')]), {
      artifacts,
      onStep: (_file, _number, { bytecode }) => outcomes.push(bytecode?.outcome),
    });
    expect(outcomes).to.deep.equal([
      'reverts AccessControlUnauthorizedAccount(user1, GUARDIAN_ROLE)',
      'reverts TooSoon(3 days)',
    ]);
  });

  it('shows what changed when a guarantee breaks', async () => {
    expect(formatReport(await replayed(call('appoint', 'user2'))))
      .to.include('state  timelock.hasRole(PROPOSER_ROLE, user2): false -> true\n')
      .and.include('event  timelock.RoleGranted(PROPOSER_ROLE, user2, user1)\n');
  });

  it('names operations, and gives the getters that differ for one cause one line', async () => {
    const id = operationId([accounts.user1, 0n, '0x', ZERO_BYTES32, ZERO_BYTES32]);
    const cancel = { from: 'admin', call: 'timelock.cancel', args: [id] };
    const report = await replayed(schedule(['user2', ...OPERATION.slice(1)]), schedule(), cancel);
    const text = formatReport(report);
    expect(report.failures[0].names).to.include({ op2: id });
    expect(report.failures[0].differences.filter(({ field }) => field.endsWith('(op2)'))).to.have.length(4);
    expect(text.split(id)).to.have.length(2);
    expect(text)
      .to.include('2. admin: timelock.schedule(user1, 0, 0x, 0x0, 0x0, 2 days)  # op2\n')
      .and.include('> 3. admin: timelock.cancel(op2)\n')
      .and.match(/timelock\.getOperationState\(op2\) and 3 more getters +Unset +Waiting\n/)
      .and.not.include('isOperationPending(');
  });

  it('is tied to the code and the config', async () => {
    const config = path.join(scratchFolder(), 'lockstep.config.js');
    fs.writeFileSync(config, 'export default {};');
    const report = await replay(traceFile([schedule()]), { artifacts, config });
    const source = report.sources.filter(({ contract }) => contract === 'timelock')[0];
    const { bytecode } = JSON.parse(fs.readFileSync(source.from, 'utf8'));
    expect(source.codeHash).to.equal(Hash.keccak256(bytecode.object));
    expect(report.configHash).to.equal(Hash.sha256(fs.readFileSync(config), { as: 'Hex' }).slice(2));
    expect(report.version).to.equal(JSON.parse(fs.readFileSync('package.json', 'utf8')).version);
    expect(new Date(report.date).toISOString()).to.equal(report.date);
  });
});

describe('a wrong outcome', () => {
  it('leads the differences, even where a relay swallows it', async () => {
    const update = { call: 'timelock.updateDelay', args: ['1'] };
    const trace = traceFile([
      { from: 'admin', call: 'timelock.grantRole', args: ['0x0', 'puppet'] },
      { from: 'user1', call: 'puppet.arm', args: [['timelock'], [update], false] },
      { from: 'user1', call: 'puppet.react' },
    ]);
    const { failures } = await replay(trace, { artifacts: await bugBuild('admin-updates-delay') });
    const [first, ...others] = failures[0].differences;
    expect(first).to.deep.equal({
      field: 'inner call to timelock.updateDelay',
      model: 'reverts TimelockUnauthorizedCaller',
      bytecode: 'succeeds',
    });
    expect([...new Set(others.map(({ isConsequence }) => isConsequence))]).to.deep.equal([true]);
  });
});
