/** Hand-made reports, so that the formats are tested without a chain. */
import { type Coverage, type FileCoverage, totalsOf } from '../../../harness/coverage/coverage.ts';
import type { Failure, Report, StepAccount } from '../../../harness/report/report.ts';

export const HASH = `0x${'c0de'.repeat(16)}`;
export const LONG_HEX = `0x${'ab'.repeat(100)}`;

/** Text that would be markup, or would make a document ill-formed, if it were not escaped. */
export const AWKWARD = `"'><b id="stray">&amp;</b></script><!-- ]]> \0\x1b[31m\ud800\uffff\u202e é😀`;

const same = { outcome: 'returns 1', logs: ['escrow.EscrowCreated(1, user1)'] };

const story: StepAccount[] = [
  {
    step: 'module: escrow.createEscrow(5, user1, erc20, 0)',
    model: same,
    bytecode: same,
    calls: [
      {
        call: 'erc20.transferFrom(user1, escrow, 5)',
        outcome: 'returns true',
        inner: [{ call: 'puppet.hook()', outcome: 'succeeds', inner: [] }],
      },
    ],
    changes: [{ field: 'escrow.nextEscrowId()', before: '0', model: '1', bytecode: '1' }],
  },
  { step: 'wait 60 s', calls: [], changes: [] },
  {
    step: 'module: escrow.claim(1, 2, user2)',
    model: { outcome: 'succeeds', logs: ['escrow.Claimed(1, user2, 2)'] },
    bytecode: { outcome: 'succeeds', logs: ['escrow.Claimed(1, user1, 2)'] },
    calls: [{ call: `user2.call(${LONG_HEX})`, outcome: 'succeeds', inner: [] }],
    changes: [
      { field: 'escrow.getEscrow(1).amount', before: '5', model: '3', bytecode: '5' },
      { field: `timelock.getTimestamp(${LONG_HEX})`, before: '0', model: LONG_HEX, bytecode: LONG_HEX },
    ],
  },
];

export const failure: Failure = {
  trace: 'failures/one.json',
  steps: 3,
  confirmed: true,
  title: 'escrow.claim: amount differs',
  step: 3,
  differences: [{ field: 'escrow.getEscrow(1).amount', model: '3', bytecode: '5' }],
  broken: ['ESCR-40'],
  places: [
    {
      about: 'escrow.getEscrow(1).amount',
      side: 'bytecode',
      action: 'wrote',
      stack: [
        { file: 'src/Escrow.sol', line: 12, function: 'Escrow._payOut', text: 'escrow.amount = amount;' },
        { file: 'src/Escrow.sol', line: 7, function: 'Escrow.claim', text: '_payOut(escrow, amount);' },
      ],
    },
    {
      about: 'escrow.getEscrow(1).amount',
      side: 'model',
      action: 'writes',
      stack: [{ file: 'model/escrow/rules.ts', line: 30, function: 'payOut', text: 'escrows.set(id, left);' }],
    },
  ],
  accept: [],
  story,
  names: {},
  command: 'npx lockstep replay failures/one.json',
};

export const passed: Report = {
  version: '1.2.3',
  date: '2030-05-06T07:08:09.000Z',
  command: 'run',
  verdict: 'passed',
  steps: 12_345,
  unpredictedSteps: 0,
  seconds: 2,
  invariants: { 'ESCR-01': 1200, 'ESCR-40': 7, 'ESCR-71': 0 },
  failures: [],
  engine: 'fast',
  sources: [
    {
      contract: 'escrow',
      name: 'EscrowManager',
      source: 'src/Escrow.sol',
      compiler: '0.8.30+commit.1',
      codeHash: HASH,
      from: 'bundled',
    },
  ],
  subjects: ['escrow'],
  covered: ['escrow'],
  accepted: [],
  search: { suite: 'escrow', seed: 1234, workers: 1, sequences: 40 },
  traces: [],
  claims: {
    'ESCR-01': 'The books balance.',
    'ESCR-40': '`claim` debits.',
    'ESCR-71': 'NFTs count.',
  },
  preconditions: { 'ESCR-01': 'a call ends', 'ESCR-40': '`claim` succeeds', 'ESCR-71': 'an NFT arrives' },
  functions: { predicted: ['escrow.claim'], guaranteesOnly: [], neverSucceeded: [] },
  notEvaluated: ['ESCR-71'],
  outcomes: { 'escrow.claim': { success: 7, EscrowManager__ZeroAmount: 2 }, 'erc20.mint': { success: 1 } },
  unreached: { 'escrow.claim': ['Reentrancy'], 'escrow.sweep': ['success'] },
  neverCalled: ['escrow.renounceOwnership()'],
  handlers: { claimEscrow: { ran: 5, skipped: 1 } },
  unexplainedWrites: { 'escrow.claim': 3 },
  notes: [],
};

export const failed: Report = { ...passed, verdict: 'failed', failures: [failure] };
export const interrupted: Report = { ...passed, verdict: 'interrupted' };

const file: FileCoverage = {
  path: 'src/Escrow.sol',
  counted: true,
  text: 'contract Escrow {\n  function claim(uint a) {\n    if (a < 1) revert();\n  }\n  function claim() {\n    require(a > 0);\n  }\n}\n',
  lines: [
    { line: 2, hits: 1200 },
    { line: 3, hits: 1200 },
    { line: 5, hits: 0, uncompared: true },
    { line: 6, hits: 0 },
  ],
  branches: [
    { line: 3, kind: 'if', hits: [0, 1200] },
    { line: 6, kind: 'require', hits: [0, 0] },
  ],
  functions: [
    { name: 'Escrow.claim', line: 2, hits: 1200 },
    { name: 'Escrow.claim', line: 5, hits: 0 },
  ],
};

const coverageOf = (own: FileCoverage): Coverage => ({
  ...totalsOf([own]),
  files: [own, { ...file, path: 'lib/Base.sol', counted: false }],
  unmeasured: [],
  viaIR: false,
});

export const measured: Report = { ...passed, wantsCoverage: true, coverage: coverageOf(file) };

export const withAddedFunctions: Report = {
  ...passed,
  unpredictedSteps: 30,
  functions: {
    ...passed.functions,
    guaranteesOnly: ['escrow.rescue', 'escrow.multicall'],
    neverSucceeded: ['escrow.permit'],
  },
};

/** A call that should have reverted, with all that follows from it. */
export const wrongOutcome: Failure = {
  ...failure,
  differences: [
    { field: 'outcome', model: 'reverts Unauthorized()', bytecode: 'succeeds' },
    { field: 'escrow.getEscrow(1).amount', model: '5', bytecode: '3', isConsequence: true },
    {
      field: 'escrow.escrows(1).amount',
      model: '5',
      bytecode: '3',
      isConsequence: true,
      sameAs: 'escrow.getEscrow(1)',
    },
    { field: 'erc20.balanceOf(user2)', model: '0', bytecode: '2', isConsequence: true },
  ],
};

export const failedAtDeployment: Report = {
  ...failed,
  failures: [{ ...failure, step: 0, during: 'deployment', story: [], broken: [] }],
};

/** A report with the text in every place that a user or a contract can influence. */
export function saying(text: string): Report {
  const side = { outcome: text, logs: [text] };
  const calls = [{ call: text, outcome: text, inner: [] }];
  const changes = [{ field: text, before: text, model: text, bytecode: `${text}!` }];
  const differences = [{ field: text, model: text, bytecode: '', recording: text }];
  const line = { file: text, line: 1, function: text, text };
  const told = {
    story: [{ step: text, id: text, model: side, bytecode: side, calls, changes }],
    differences,
    broken: [text],
    places: [
      { about: text, side: 'bytecode', action: 'wrote', stack: [line, line] },
      { about: `${text}!`, side: 'model', action: 'claim', stack: [line] },
    ] as const,
  };
  return {
    ...failed,
    failures: [
      {
        ...told,
        trace: text,
        steps: 1,
        confirmed: true,
        title: text,
        step: 1,
        command: text,
        accept: [text],
        remedy: text,
        names: { [text]: text },
      },
      { ...failure, step: 0, during: text, story: [] },
    ],
    invariants: { [text]: 1 },
    claims: { [text]: text },
    preconditions: { [text]: text },
    functions: { predicted: [text], guaranteesOnly: [text], neverSucceeded: [text] },
    search: { suite: text, seed: 1, workers: 1, sequences: 1, keptGoing: true },
    sources: [
      {
        contract: 'escrow',
        name: text,
        from: text,
        compiler: text,
        codeHash: HASH,
        upgradeTo: text,
        version: text,
        startsRead: [{ deployedWith: text, state: [text] }],
      },
    ],
    config: text,
    accepted: [
      { entry: text, reason: text, count: 1 },
      { entry: text, reason: text, count: 0 },
    ],
    traces: [{ file: text, steps: 1, passed: false }],
    outcomes: { [text]: { [text]: 1 } },
    neverCalled: [text],
    handlers: { [text]: { ran: 1 } },
    unexplainedWrites: { [text]: 1 },
    notes: [text],
    coverage: { ...coverageOf({ ...file, path: text, text }), unmeasured: [text] },
  };
}
