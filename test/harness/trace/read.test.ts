import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { MEBIBYTE } from '../../../harness/files.ts';
import {
  accounts,
  contracts,
  DEFAULT_SETUP,
  deuss,
  formatTrace,
  parseTrace,
  readTrace,
} from '../../../harness/index.ts';
import { LIMITS } from '../../../harness/trace/format.ts';
import { Reader, readValue } from '../../../harness/trace/read-values.ts';
import { findTraces } from '../../../harness/trace/read.ts';
import type { Hex } from '../../../model/core/values.ts';
import * as arbitrary from './arbitraries.ts';
import { folderWith, refusalOf } from './scratch.ts';

const PAUSE = '{"from":"admin","call":"bond.pause"}';

/** The step under test is step 2, on line 3. */
const around = (step: string): string => `{"format":"lockstep-trace/1","steps":[\n${PAUSE},\n${step}\n]}`;
const call = (name: string, rest: string): string => `{"from":"module","call":"${name}",${rest}}`;
const withdraw = (amount: string): string => call('escrow.withdraw', `"args":["1",${amount}]`);
const expecting = (outcome: string): string => call('escrow.nextEscrowId', `"expect":${outcome}`);
const perform = (data: string): string => call('puppet.perform', `"args":["puppet",0,${data}]`);
const nested = (depth: number, core: string): string =>
  `${'{"call":"puppet.perform","args":["puppet",0,'.repeat(depth)}${core}${']}'.repeat(depth)}`;
const stepOf = (step: string): unknown => parseTrace(around(step), 't.json').steps[1];
const refusal = (text: string): string | undefined => refusalOf(() => parseTrace(text, 't.json'));

describe('reading a trace', () => {
  it('fills in what is left out', () => {
    expect(parseTrace(around('{"upgrade":true,"note":"v2"}'), 't.json')).to.deep.equal({
      setup: DEFAULT_SETUP,
      steps: [
        { from: accounts.admin, call: 'bond.pause', args: [], value: 0n },
        { upgrade: true, note: 'v2' },
      ],
    });
  });

  it('accepts a byte-order mark, CRLF, $schema and any key order', () => {
    const edited = `\uFEFF{"steps":[\r\n{"call":"bond.pause","from":"admin"},{"wait":1}],\r\n"$schema":"x","format":"lockstep-trace/1"}\r\n`;
    expect(readTrace(path.join(folderWith({ 't.json': edited }), 't.json'))).to.deep.equal(
      parseTrace(around('{"wait":"1"}'), ''),
    );
    expect(refusal(edited)).to.equal(undefined);
  });

  it('reads every spelling of a value alike', () => {
    for (const amount of ['1000', '1e3', '1000.0', '0.1E4', '"01000"', '"0x3E8"']) {
      expect(stepOf(withdraw(amount)), amount).to.deep.equal(stepOf(withdraw('"1000"')));
    }
    const shouted = call('escrow.owner', `"expect":{"returns":["${contracts.escrow.toUpperCase()}"]}`);
    expect(stepOf(shouted)).to.deep.equal(
      stepOf(call('escrow.owner', '"args":[],"expect":{"returns":["escrow"],"events":[]}')),
    );
    expect(stepOf(perform('{"call":"bond.pause"}'))).to.deep.equal(stepOf(perform('"0x8456CB59"')));
    expect(stepOf(withdraw('9007199254740991'))).to.have.deep.property('args', [1n, 2n ** 53n - 1n]);
  });

  it('takes any address without code as a sender, and no contract that cannot send', () => {
    const from = `0x${'12'.repeat(20)}`;
    expect(stepOf(`{"from":"${from}","call":"timelock"}`)).to.include({ from });
    expect(refusal(around('{"from":"erc20","call":"timelock"}'))).to.contain('"erc20" cannot send a transaction');
  });

  it('reads the example in the manual', () => {
    const manual = fs.readFileSync(new URL('../../../docs/traces.md', import.meta.url), 'utf8');
    expect(refusal(/```json\n(.*?)```/s.exec(manual)?.[1] ?? '')).to.equal(undefined);
  });

  const badSteps: [step: string, message: string][] = [
    [withdraw('9007199254740993'), 'args[1]: 9007199254740993 loses precision'],
    [withdraw('1e400'), 'args[1]: 1e400 loses precision'],
    [withdraw('1.0000000000000001'), 'args[1]: 1.0000000000000001 is not exactly a whole number'],
    [withdraw('1e-400'), 'args[1]: 1e-400 is not exactly a whole number'],
    [withdraw('-1'), 'args[1]: -1 is out of range for uint256'],
    [withdraw(`"${2n ** 256n}"`), `args[1]: "${2n ** 256n}" is out of range`],
    ...['""', '"-1"', '" 1"', '"1,000"', '"1e18"', '"0b1"', 'null', 'true', '["1"]'].map((amount): [string, string] => [
      withdraw(amount),
      'args[1]: expected a whole number',
    ]),
    [withdraw('"BONDID"'), 'args[1]: unknown constant "BONDID"; did you mean "BOND_ID"?'],
    [withdraw('"constructor"'), 'args[1]: unknown constant "constructor"'],
    [withdraw('1,2'), 'args: escrow.withdraw takes 2 values (uint256 escrowId, uint256 amount), found 3'],
    [call('escrow.getSweepableAmount', '"args":[256,"bond",0]'), 'args[0]: 256 is out of range for uint8'],
    [call('escrow.rolesOf', '"args":["usr2"]'), 'args[0]: unknown name "usr2"; did you mean "user2"?'],
    [call('escrow.rolesOf', '"args":["__proto__"]'), 'args[0]: unknown name'],
    [call('escrow.rolesOf', '"args":["0x10000"]'), 'args[0]: expected an address'],
    [call('timelock.cancel', `"args":["0x${'1'.repeat(65)}"]`), 'args[0]: expected a bytes32'],
    [call('bond.setOperator', '"args":["user1","true"]'), 'args[1]: expected true or false'],
    [perform('"0xabc"'), 'args[2]: "0xabc" has an odd number of hex digits'],
    [perform('{"call":"bond.pause","arg":[]}'), 'args[2]: unknown key "arg"; did you mean "args"?'],
    [call('escrow.withdrew', '"args":[]'), 'call: unknown function "escrow.withdrew"; did you mean "escrow.withdraw"?'],
    [call('toString', '"args":[]'), 'call: unknown function "toString"'],
    [call('timelock', '"args":["1"]'), 'args: timelock takes no values'],
    [call('timelock', '"valeu":"1"'), 'unknown key "valeu"; did you mean "value"?'],
    [call('timelock', '"__proto__":{}'), 'unknown key "__proto__"'],
    [call('timelock', '"value":1,"value":2'), 'value: duplicate key'],
    [call('timelock', '"value":null'), 'value: expected a whole number'],
    [call('timelock', '"wait":1'), 'cannot have both "call" and "wait"'],
    ['{"call":"timelock"}', 'from: is missing'],
    ['{"from":"zero","call":"timelock"}', 'from: "zero" cannot send a transaction'],
    ['{"wiat":1}', 'unknown key "wiat"; did you mean "wait"?'],
    ['{"wait":1,"expect":{}}', 'cannot have both "wait" and "expect"'],
    [`{"wait":"${2n ** 64n - 1_700_000_000n}"}`, 'wait: takes the clock to 18446744073709551616'],
    ['{"upgrade":false}', 'upgrade: expected true'],
    ['{}', 'needs "call" or "wait" or "upgrade"'],
    ['7', 'expected an object, found 7'],
    ['{"wait":1,}', 'not valid JSON at column 11: property name expected at "}" (is there a comma too many?)'],
    ['{"wait":1 /* a day */}', 'not valid JSON at column 11: comments are not allowed'],
    [expecting('{}'), 'expect: needs "returns" or "reverts"'],
    [expecting('{"returns":[]}'), 'expect.returns: escrow.nextEscrowId returns 1 value (uint256), found 0'],
    [expecting('{"returns":"1"}'), 'expect.returns: expected a list'],
    [expecting('{"reverts":"","events":[]}'), 'expect: cannot have both "reverts" and "events"'],
    [expecting('{"reverts":"","args":[1]}'), 'expect.args: a revert without a name has no values'],
    [
      expecting('{"reverts":"InvalidDepositor"}'),
      'expect.reverts: unknown error "InvalidDepositor"; did you mean "EscrowManager__InvalidDepositor"?',
    ],
    [
      expecting('{"returns":[1],"events":[{"event":"bond.Pause"}]}'),
      'expect.events[0].event: unknown event "bond.Pause"; did you mean "bond.Paused"?',
    ],
  ];
  for (const [step, message] of badSteps) {
    it(`refuses ${step}`, () => expect(refusal(around(step))).to.contain(`t.json: step 2 (line 3): ${message}`));
  }

  const badFiles: [text: string, message: string][] = [
    ['\uFEFF \n', 'is empty'],
    ['[]', 'not a trace'],
    ['{"seconds":1.5,"steps":3}', 'not a trace'],
    ['{"fromat":"lockstep-trace/1","steps":[]}', 'unknown key "fromat"; did you mean "format"?'],
    ['{"steps":[{"jump":0.5}],"format":"lockstep-trace/2"}', 'format: "lockstep-trace/2" is newer'],
    ['{"format":"trace"}', 'format: expected "lockstep-trace/1"'],
    ['{"format":"lockstep-trace/1"}', 'steps: is missing'],
    ['{"format":"lockstep-trace/1","steps":[{"wait":1}]}', 'steps: there is no call'],
    [
      '{"format":"lockstep-trace/1","setup":{"protectEscrw":false}}',
      'setup: unknown key "protectEscrw"; did you mean "protectEscrow"?',
    ],
    ['{"format":"lockstep-trace/1","setup":{"initialize":0}}', 'setup.initialize: expected true or false'],
    ['{"format":"lockstep-trace/1","steps":[],"steps":[]}', 'line 1: steps: duplicate key'],
    [
      `{"format":"lockstep-trace/1","steps":[\n${PAUSE}\n${PAUSE}]}`,
      'line 3: not valid JSON at column 1: comma expected',
    ],
  ];
  for (const [text, message] of badFiles) {
    it(`refuses the file ${JSON.stringify(text)}`, () => expect(refusal(text)).to.contain(`t.json: ${message}`));
  }

  it('refuses a file that is not UTF-8', () => {
    const folder = folderWith({ 't.json': Buffer.from(`\uFEFF${around(PAUSE)}`, 'utf16le') });
    expect(refusalOf(() => readTrace(path.join(folder, 't.json')))).to.contain('t.json: cannot be read as UTF-8');
  });

  it('either reads a damaged trace or refuses it in one line that names the file', () => {
    const scrap = fc.oneof(
      fc.string({ maxLength: 3 }),
      fc.json({ maxDepth: 1 }),
      fc.constantFrom('"', ',', '\n', '\\', '0x'),
    );
    const property = fc.property(
      arbitrary.trace,
      fc.array(fc.tuple(fc.nat(), fc.nat(8), scrap), { minLength: 5 }),
      (trace, edits) => {
        const text = formatTrace(trace);
        for (const [position, cut, insert] of edits) {
          const at = position % text.length;
          expect(refusal(text.slice(0, at) + insert + text.slice(at + cut)) ?? 't.json: read').to.match(
            /^t\.json: [^\n]+$/,
          );
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('never crashes on a field of the wrong kind', () => {
    const property = fc.property(arbitrary.trace, fc.nat(), fc.jsonValue({ maxDepth: 2 }), (trace, position, junk) => {
      let count = 0;
      const json: unknown = JSON.parse(formatTrace(trace), (_key, value: unknown) => (count++, value));
      let countdown = position % count;
      refusal(JSON.stringify(json, (_key, value: unknown) => (countdown-- === 0 ? junk : value)));
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });
});

describe('the limits on a trace', () => {
  it('allow 20,000 steps and 25 nested payloads', () => {
    expect(parseTrace(around(Array(20_000).fill(withdraw('5')).join(',')), '').steps).to.have.length(20_001);
    expect(refusal(around(perform(nested(25, '"0x"'))))).to.equal(undefined);
  });

  it('refuse deep nesting without overflowing the stack', () => {
    expect(refusal('['.repeat(1_000_000))).to.contain('deeper than the limit of 64');
    expect(refusal(around(perform(nested(50_000, '"0x"'))))).to.contain('step 2 (line 3): nested deeper');
  });

  it('refuse a large file before reading it', () => {
    const file = path.join(folderWith({ 't.json': '' }), 't.json');
    fs.truncateSync(file, LIMITS.fileBytes + 1);
    expect(refusalOf(() => readTrace(file))).to.contain('larger than the limit of 64 MiB');
  });

  it('refuse too many steps, and long arrays, bytes and numbers, in short messages', () => {
    const digits = '1'.repeat(2 * LIMITS.payloadBytes + 2);
    const cases: [step: string, message: string][] = [
      [`0${',0'.repeat(LIMITS.steps)}`, 'limit of 1000000 steps'],
      [
        call(
          'puppet.arm',
          `"args":[[${Array(LIMITS.items + 1)
            .fill('"zero"')
            .join()}],[],true]`,
        ),
        'limit of 10000 items',
      ],
      [perform(`"0x${digits}"`), 'limit of 1 MiB'],
      [withdraw(`"${digits}"`), 'out of range'],
      [withdraw(digits), 'loses precision'],
      [withdraw(`"x${digits}"`), 'unknown constant'],
    ];
    for (const [step, message] of cases)
      expect(refusal(around(step)))
        .to.contain(message)
        .and.have.length.below(400);
  });

  it('refuse payloads beyond the budget, counting each level', () => {
    const reader = new Reader(deuss);
    const mebibyte: Hex = `0x${'00'.repeat(MEBIBYTE)}`;
    for (let spent = MEBIBYTE; spent < LIMITS.encodedBytes; spent += MEBIBYTE) reader.spend(mebibyte, '');
    const payload: unknown = JSON.parse(nested(11, `"0x${'00'.repeat(100_000)}"`));
    expect(() => readValue({ type: 'bytes' }, payload, 'data', reader)).to.throw(
      'encodes to more than the limit of 128 MiB',
    );
  });
});

describe('finding traces', () => {
  it('lists each JSON file once, in natural order, through a loop of links', () => {
    const folder = folderWith({ 'a-10.json': '', 'a-2.json': '', 'b/c.JSON': '', 'README.md': '' });
    fs.symlinkSync(folder, path.join(folder, 'b', 'loop'));
    const found = findTraces([folder, path.join(folder, 'a-2.json')]);
    expect(found.map((file) => path.relative(folder, file))).to.deep.equal([
      'a-2.json',
      'a-10.json',
      path.join('b', 'c.JSON'),
    ]);
  });

  it('refuses a missing path and a folder without traces', () => {
    const folder = folderWith({ 'README.md': '' });
    expect(refusalOf(() => findTraces([folder]))).to.equal(`${folder}: the folder holds no traces (*.json)`);
    expect(refusalOf(() => findTraces([path.join(folder, 'gone')]))).to.contain(
      'gone: cannot be read: no such file or directory',
    );
  });
});
