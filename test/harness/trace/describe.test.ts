import { expect } from 'chai';
import fc from 'fast-check';
import {
  describeCalldata,
  describeLog,
  describeOutcome,
  describeStep,
  describeValue,
} from '../../../harness/trace/describe.ts';
import { encode, encodeCall, encodeLog } from '../../../model/core/coding.ts';
import { known } from '../../../model/core/system.ts';
import { type Hex, MAX_UINT, toBytes32, type Value } from '../../../model/core/values.ts';
import { accounts, calldataOf, contracts, deuss } from '../../../model/index.ts';
import * as arbitrary from './arbitraries.ts';

const { admin, module, user1, user2 } = accounts;
const claim = { call: 'escrow.claim', args: [1n, 5n, user2] };
const returning = (label: string, data: Hex): string =>
  describeOutcome(deuss, known(deuss.functions, label), { ok: true, data, logs: [] });
const reverting = (data: Hex): string => describeOutcome(deuss, undefined, { ok: false, data, logs: [] });

/** Each text is one printable line, and stands for one value. */
function expectDistinct(pairs: readonly (readonly [text: string, value: unknown])[]): void {
  const seen = new Map<string, unknown>(pairs);
  for (const [text, value] of pairs) {
    expect(text).to.match(/^[ -~…]+$/);
    expect(seen.get(text), text).to.deep.equal(value);
  }
}

describe('describing', () => {
  it('steps', () => {
    const args = [contracts.escrow, 0n, calldataOf(claim), toBytes32(0n), toBytes32(1n), 172800n];
    expect(describeStep(deuss, { from: module, ...claim, value: 0n })).to.equal('module: escrow.claim(1, 5, user2)');
    expect(describeStep(deuss, { from: admin, call: 'timelock.schedule', args, value: 0n })).to.equal(
      'admin: timelock.schedule(escrow, 0, escrow.claim(1, 5, user2), 0x0, 0x1, 2 days)',
    );
    expect(describeStep(deuss, { from: admin, call: 'timelock', args: [], value: 9n })).to.equal(
      'admin: timelock.call(0x) with 9 wei',
    );
    expect(describeStep(deuss, { wait: 172800n })).to.equal('wait 2 days');
  });

  it('integers near a power of two', () => {
    const values = [65536n, 2n ** 128n + 1n, 2n ** 64n, MAX_UINT - 1n, MAX_UINT, 10n ** 18n];
    const texts = ['65536', '2^128+1', '2^64', '2^256-2', 'MAX', '1000000000000000000'];
    expect(values.map((value) => describeValue(deuss, { type: 'uint256' }, value))).to.deep.equal(texts);
  });

  it('durations exactly', () => {
    expect([0n, 1n, 3601n, 172_799n, 2n ** 32n].map((wait) => describeStep(deuss, { wait }))).to.deep.equal([
      'wait 0 seconds',
      'wait 1 second',
      'wait 1 hour 1 second',
      'wait 1 day 23 hours 59 minutes 59 seconds',
      'wait 2^32 seconds',
    ]);
    expect(returning('timelock.getMinDelay', toBytes32(86_400n))).to.equal('returns 1 day');
    expect(returning('escrow.nextEscrowId', toBytes32(86_400n))).to.equal('returns 86400');
  });

  it('enums and panics by name, where they have one', () => {
    const error = (name: string, ...args: Value[]): string => reverting(encodeCall(known(deuss.errors, name), args));
    expect(returning('timelock.getOperationState', toBytes32(2n))).to.equal('returns Ready');
    expect(returning('timelock.getOperationState', toBytes32(4n))).to.equal('returns 4');
    expect(error('TimelockUnexpectedOperationState', toBytes32(1n), toBytes32(6n))).to.include('(0x1, Waiting|Ready)');
    expect(error('TimelockUnexpectedOperationState', toBytes32(1n), toBytes32(22n))).to.include('(0x1, 0x16)');
    expect(error('EscrowManager__InvalidAssetType', 0n)).to.include('(NONE)');
    expect(error('Panic', 0x11n)).to.equal('reverts Panic(overflow)');
    expect(error('Panic', 99n)).to.equal('reverts Panic(99)');
  });

  it("the bond's calls to the registry", () => {
    const data = calldataOf({ call: 'registry.canTransfer', args: [user1, user2, user1, 1n, 5n] });
    expect(describeCalldata(deuss, contracts.registry, data)).to.equal(
      'registry.canTransfer(user1, user2, user1, 1, 5)',
    );
  });

  it('calldata and logs', () => {
    expect(describeCalldata(deuss, contracts.escrow, calldataOf(claim))).to.equal('escrow.claim(1, 5, user2)');
    expect(describeCalldata(deuss, user1, calldataOf(claim))).to.equal('user1.call(escrow.claim(1, 5, user2))');
    expect(describeCalldata(deuss, contracts.escrow, '0xdeadbeef')).to.equal('escrow.call(0xdeadbeef)');
    const log = encodeLog(contracts.erc20, known(deuss.events, 'erc20.Transfer'), [user1, user2, 5n]);
    expect(describeLog(deuss, log)).to.equal('erc20.Transfer(user1, user2, 5)');
    expect(describeLog(deuss, { ...log, topics: [], data: '0x01' })).to.equal('erc20.log(topics [], data 0x01)');
  });

  it('outcomes', () => {
    expect(returning('escrow.claim', '0x')).to.equal('succeeds');
    expect(returning('escrow.createEscrow', toBytes32(1n))).to.equal('returns 1');
    expect(returning('erc20.transfer', '0x')).to.equal('returns nothing');
    expect(returning('erc20.transfer', toBytes32(2n))).to.equal(`returns raw data ${toBytes32(2n)}`);
    expect(reverting(encodeCall(known(deuss.errors, 'EscrowManager__ZeroAmount'), []))).to.equal(
      'reverts EscrowManager__ZeroAmount()',
    );
    expect(reverting('0x')).to.equal('reverts without data');
    expect(describeOutcome(deuss, undefined, { ok: false, data: '0x', logs: [], halt: 'out of gas' })).to.equal(
      'halts: out of gas',
    );
    const message = encode([{ type: 'string' }], ['no\n\x1b"' as Hex]);
    expect(reverting(`0x08c379a0${message.slice(2)}`)).to.equal('reverts Error("no\\x0a\\x1b\\"")');
  });

  it('long garbage briefly, and still tells it apart', () => {
    const [one, two] = ['01', '02'].map((last) => reverting(`0x${'ff'.repeat(1_000_000)}${last}`));
    expect(one).to.have.length.below(300).and.not.equal(two);
  });

  it('different outcomes and logs differently', () => {
    const outcomes = fc
      .constantFrom(...arbitrary.functions)
      .chain((fn) => fc.tuple(fc.constant(fn), fc.array(arbitrary.receipt(fn), { minLength: 10 })));
    const property = fc.property(outcomes, ([fn, receipts]) => {
      expectDistinct(receipts.map((receipt) => [describeOutcome(deuss, fn, receipt), [receipt.ok, receipt.data]]));
      expectDistinct(receipts.flatMap(({ logs }) => logs).map((log) => [describeLog(deuss, log), log]));
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });
});
