import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { folderWith } from '../harness/trace/scratch.ts';
import { traceFile } from '../support/scratch.ts';
import { BUGS, LAST_SECOND, SOURCES } from './support/example-bugs.ts';
import { offlineForge } from './support/foundry.ts';
import { installedTarball } from './support/package.ts';
import { execute, succeed, writeFiles } from './support/shell.ts';

const SEEDS = [1, 2, 3];
/** Fewer than one core gets through in the default ten seconds. */
const search = (seed: number) => ['--seed', `${seed}`, '--sequences', '40', '--workers', '1'];

/** A copy of an example that came with the package. */
class Example {
  readonly root = folderWith();
  private readonly env = offlineForge(folderWith());
  private readonly source: string;

  constructor(private readonly name: string) {
    const modules = path.join(installedTarball(), 'node_modules');
    fs.cpSync(path.join(modules, 'lockstep', 'examples', name), this.root, { recursive: true });
    fs.symlinkSync(modules, path.join(this.root, 'node_modules'));
    this.succeed('npm', 'run', '--if-present', 'sources');
    this.source = this.read(SOURCES[name]);
  }

  read = (file: string) => fs.readFileSync(path.join(this.root, file), 'utf8');
  succeed = (...command: [string, ...string[]]) => succeed(this.root, command, this.env);
  execute = (...command: [string, ...string[]]) => execute(this.root, command, this.env);
  lockstep = (...args: string[]) => this.execute('node_modules/.bin/lockstep', ...args);

  /** With the bug, or else as it came. */
  build(bug?: { from: string; to: string }): void {
    if (bug) expect(this.source.split(bug.from), bug.from).to.have.length(2);
    writeFiles(this.root, { [SOURCES[this.name]]: bug ? this.source.replace(bug.from, bug.to) : this.source });
    this.succeed('forge', 'build');
  }

  /** From scratch: no saved failure is replayed. */
  failureAt(seed: number) {
    const { status, stdout, output } = this.lockstep('run', ...search(seed), '--out', folderWith(), '--json');
    expect(status, `seed ${seed}: ${output.slice(-500)}`).to.equal(1);
    return JSON.parse(stdout).failures[0];
  }
}

for (const [name, bugs] of Object.entries(BUGS)) {
  describe(`the ${name} example, installed from the package`, () => {
    let example: Example;
    before(() => void (example = new Example(name)));

    it('passes, on two threads', () => {
      const output = example.succeed('npm', 'test', '--', '--seed', '1', '--sequences', '60', '--workers', '2');
      expect(output)
        .to.include(SOURCES[name])
        .and.match(/^PASSED/m);
    });

    it('type-checks, as does the config that init writes, with and without its comments', () => {
      example.build();
      example.succeed('node_modules/.bin/lockstep', 'init', '--out', 'started.ts');
      writeFiles(example.root, { 'uncommented.ts': example.read('started.ts').replace(/^( +)\/\/ /gm, '$1') });
      example.succeed('npm', 'run', 'typecheck');
      const { status, output } = example.lockstep('run', '--config', 'uncommented.ts', ...search(1));
      expect(status, output).to.equal(2);
      expect(output).to.match(/uncommented\.ts: line \d+: \w+ is not written yet/);
    });

    for (const bug of bugs) {
      it(`finds that ${bug.name}`, () => {
        example.build(bug);
        for (const seed of SEEDS) expect(JSON.stringify(example.failureAt(seed))).to.match(bug.shows);
      });
    }
  });
}

describe("a revert that an extension's rule explains", () => {
  it('breaks no inherited invariant, even where its caller swallows it', () => {
    const example = new Example('timelock');
    example.build();
    // The first batch has expired by the time that the second has the puppet execute it.
    const trace = traceFile([
      { from: 'admin', call: 'timelock.scheduleBatch', args: [[], [], [], '0x0', '0x0', '172800'] },
      {
        from: 'admin',
        call: 'timelock.scheduleBatch',
        args: [['puppet', 'user1'], ['0', '1'], ['0x', '0x'], '0x0', '0x0', '1048576'],
      },
      { wait: '2097152' },
      {
        from: 'user1',
        call: 'puppet.arm',
        args: [['timelock'], [{ call: 'timelock.executeBatch', args: [[], [], [], '0x0', '0x0'] }], false],
      },
      {
        from: 'user1',
        call: 'timelock.executeBatch',
        args: [['puppet', 'user1'], ['0', '1'], ['0x', '0x'], '0x0', '0x0'],
      },
    ]);
    const { status, output } = example.lockstep('replay', trace, '--verbose');
    expect(status, output).to.equal(0);
    expect(output).to.include('Expired');
  });
});

describe('a bug in a contract that Lockstep does not ship', () => {
  it('is shrunk, replayed, and exported as a test that fails in forge until the bug is fixed', () => {
    const example = new Example('vesting-wallet');
    example.build(LAST_SECOND);
    const { trace } = example.failureAt(1);
    expect(JSON.parse(fs.readFileSync(trace, 'utf8')).steps).to.have.length.within(1, 3);
    example.succeed('node_modules/.bin/lockstep', 'export', trace, '--out', 'test/Found.t.sol');
    const outcomes = () => {
      const { output } = example.execute('forge', 'test');
      return [example.lockstep('replay', trace).status, /\[(PASS|FAIL: .*)/.exec(output)?.[1] ?? output];
    };
    const [status, verdict] = outcomes();
    expect(status).to.equal(1);
    expect(verdict).to.match(/^FAIL: .*wallet\./);
    example.build();
    expect(outcomes()).to.deep.equal([0, 'PASS']);
  });
});

describe("a config's types", () => {
  const MISTAKES = [
    'timelock.extend({ rules: { updateDelay(tx, delay: string) { tx.super.updateDelay(BigInt(delay)); } } });',
    "timelock.extend({ rules: { updateDelay(tx) { tx.super.updateDelay('soon'); } } });",
    "timelock.extend({ rules: { updateDelay(tx, delay) { tx.emit('MinDelayChange', delay); } } });",
    "timelock.extend({ rules: { updateDelay(tx) { tx.emit('Unheard'); } } });",
    'timelock.extend({ rules: { updateDelays() {} } });',
    "timelock.extend({ abi: ['error Long(uint256 d)'], rules: { updateDelay: (tx) => tx.revert('Long', tx.sender) } });",
    "timelock.extend({ abi: ['event Set(bool on)'], rules: { updateDelay: (tx, delay) => tx.emit('Set', delay) } });",
    'timelock.extend({ rules: { updateDelay(tx) { tx.state.undeclared = 1n; } } });',
    'timelock.extend({ state: { count: { initial: 0n } } });',
    'defineContract({ abi: [], state: { count: { initial: 0n } } });',
    "defineContract({ abi: ['function count() view returns (uint256)'], rules: { count: () => 1 } });",
    "defineContract({ abi: ['function add(uint8 n)'], rules: { add(tx, n) { n.toLowerCase(); } } });",
    "defineConfig({ accept: [{ call: 'timelock.cancel', event: 'CancelledBy' }] });",
  ];

  /** The configs in the docs, each with the imports that it leaves out. */
  function documented(example: Example): Record<string, string> {
    const names =
      'call, checked, constants, contracts, DAYS, defineConfig, defineContract, HOURS, invariant, Mapping, query, timelock, WEEKS';
    const imports = `import { type Address, type Bytes32, ${names} } from 'lockstep';\n`;
    const blocks = ['changing-the-model', 'config']
      .flatMap((page) => [...example.read(`node_modules/lockstep/docs/${page}.md`).matchAll(/```ts\n([^]*?)```/g)])
      .map(([, block]) => (block.includes("from 'lockstep'") ? block : imports + block));
    expect(blocks).to.not.be.empty;
    return Object.fromEntries(blocks.map((block, i) => [`documented-${i}.ts`, block]));
  }

  it('refuse each mistake, and none of the configs in the docs', () => {
    const example = new Example('timelock');
    const lines = MISTAKES.flatMap((mistake) => ['// @ts-expect-error', mistake]);
    const imports = "import { defineConfig, defineContract, timelock } from 'lockstep';";
    writeFiles(example.root, { ...documented(example), 'mistakes.ts': [imports, ...lines].join('\n') });
    example.succeed('npm', 'run', 'typecheck');
  });
});
