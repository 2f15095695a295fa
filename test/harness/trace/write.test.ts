import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import fc from 'fast-check';
import {
  accounts,
  calldataOf,
  contracts,
  DEFAULT_SETUP,
  formatTrace,
  parseTrace,
  readTrace,
} from '../../../harness/index.ts';
import type { TraceStep } from '../../../harness/trace/trace.ts';
import { type Hex, toBytes32, type Value } from '../../../model/core/values.ts';
import * as arbitrary from './arbitraries.ts';

const step = (call: string, ...args: Value[]): TraceStep => ({ from: accounts.admin, call, args, value: 0n });

/** The text of a one-step trace, which must read back as it was. */
function written(only: TraceStep): string {
  const trace = { setup: DEFAULT_SETUP, steps: [only] };
  const text = formatTrace(trace);
  expect(parseTrace(text, 't.json')).to.deep.equal(trace);
  return text;
}

describe('writing a trace', () => {
  it('gives text that reads back as the same trace', () => {
    const property = fc.property(arbitrary.trace, (trace) => {
      expect(parseTrace(formatTrace(trace), 't.json')).to.deep.equal(trace);
    });
    fc.assert(property, { seed: 3, numRuns: 400 });
  });

  it('keeps the style of the recordings', () => {
    const file = fileURLToPath(new URL('../../recordings/directed.json', import.meta.url));
    const head = (text: string): string[] => text.split('\n').slice(0, 15);
    expect(head(formatTrace(readTrace(file)))).to.deep.equal(head(fs.readFileSync(file, 'utf8')));
  });

  it('names each payload after the contract that it is sent to', () => {
    const mint = calldataOf({ call: 'erc20.mint', args: [accounts.user1, 1n] });
    const text = written(step('puppet.arm', [contracts.erc721, contracts.erc20], [mint, mint], true));
    expect(text).to.contain('[{"call":"erc721.mint","args":["user1","1"]},{"call":"erc20.mint","args":["user1","1"]}]');
    expect(written(step('puppet.perform', contracts.erc721, 0n, mint))).to.contain('erc721.mint');
  });

  it('leaves a payload as hex if an argument is out of range, or it is nested too deep to read back', () => {
    const wide = calldataOf({ call: 'escrow.getSweepableAmount', args: [256n, contracts.bond, 0n] });
    expect(written(step('puppet.perform', contracts.escrow, 0n, wide))).to.contain(wide);
    let deep: Hex = '0x';
    for (let i = 0; i < 40; i++) deep = calldataOf({ call: 'puppet.perform', args: [contracts.puppet, 0n, deep] });
    written(step('puppet.perform', contracts.puppet, 0n, deep));
  });

  it('writes an answer raw only if it does not fit the declared type', () => {
    const answering = (data: Hex): string =>
      written({ ...step('quirky20.transfer', accounts.user1, 1n), expect: { ok: true, data, logs: [] } });
    expect(answering(toBytes32(1n))).to.contain('"returns":[true]');
    expect(answering(toBytes32(2n))).to.contain(`"returns":"${toBytes32(2n)}"`);
    expect(answering('0x')).to.contain('"returns":"0x"');
  });
});
