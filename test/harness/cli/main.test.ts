import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { bugBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';
import { BIN, lockstep } from './lockstep.ts';

const inWorker = (code) => `
  import { MessagePort, isMainThread } from 'node:worker_threads';
  const { postMessage } = MessagePort.prototype;
  if (!isMainThread) MessagePort.prototype.postMessage = function (message, ...rest) {
    if (message?.tally) { ${code} }
    return postMessage.call(this, message, ...rest);
  };`;

/** Sends the process a real SIGINT, once the search reports some `steps` or `failures`. */
const interruptAfter = (field) => `
  import { MessagePort } from 'node:worker_threads';
  const { postMessage } = MessagePort.prototype;
  let isSent = false;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    postMessage.call(this, message, ...rest);
    if (message?.progress?.${field} > 0 && !isSent) isSent = process.kill(process.pid, 'SIGINT');
  };`;

describe('the command line', () => {
  it('explains itself', async () => {
    const { status, stdout } = await lockstep(['run', '--help']);
    expect(status).to.equal(0);
    for (const option of ['suite', 'seed', 'time', 'workers', 'out', 'artifacts', 'json'])
      expect(stdout).to.include(`--${option}`);
  });

  it('exits 2 on bad usage or input, and says why', async () => {
    const misspelt = traceFile([{ from: 'admin', call: 'escrow.ownr' }]);
    for (const [args, cause] of [
      [[], 'Usage'],
      [['run', '--sede', '1'], 'Did you mean --seed'],
      [['run', '--seed', '1.5'], 'seed must be a whole number'],
      [['run', '--artifacts', 'nowhere'], 'nowhere'],
      [['replay', misspelt], `${misspelt}: step 1`],
    ]) {
      const { status, stderr } = await lockstep(args);
      expect({ status, named: stderr.includes(cause) }, stderr).to.deep.equal({ status: 2, named: true });
    }
  });

  it('reads numbers as JavaScript writes them', async () => {
    const { stdout } = await lockstep(['run', '--time', '1e3', '--seed', '0x10', '--sequences', '1', '--workers', '1']);
    expect(stdout).to.include('seed 16');
    expect((await lockstep(['run', '--time', '.5', '--workers', '0'])).stderr).to.include('workers must be');
    for (const bad of ['', '-1', 'Infinity', '5s'])
      expect((await lockstep(['run', '--time', bad])).stderr).to.include('must be a number');
  });

  it('gives the same counts on one worker and on two', async () => {
    const [one, two] = await Promise.all(
      ['1', '2'].map((workers) =>
        lockstep(['run', '--seed', '3', '--sequences', '12', '--json', '--workers', workers]),
      ),
    );
    expect([one.status, two.status]).to.deep.equal([0, 0]);
    const { steps, invariants, outcomes } = JSON.parse(one.stdout);
    expect(JSON.parse(two.stdout)).to.deep.include({ steps, invariants, outcomes, failures: [] });
  });

  it('saves the same failure on any number of workers, with a command that replays it', async () => {
    const [artifacts, cwd] = [await bugBuild('marked-done-before-calls'), scratchFolder()];
    const args = (workers) => [
      'run',
      '--seed',
      '1',
      '--sequences',
      '50',
      '--artifacts',
      artifacts,
      '--workers',
      workers,
      '--out',
      `it's ${workers}`,
    ];
    const one = await lockstep([...args('1'), '--json'], { cwd });
    const three = await lockstep([...args('3'), '--junit', 'report.xml', '--html', 'report.html'], { cwd });
    expect([one.status, three.status]).to.deep.equal([1, 1]);
    const [{ trace, command, title }] = JSON.parse(one.stdout).failures;
    expect(fs.readdirSync(path.join(cwd, "it's 3"))).to.deep.equal([path.basename(trace)]);
    expect(title).to.match(/^timelock\./);
    expect(three.stdout).to.include(`FAILED ${title}`).and.to.not.include('\u001b[');
    expect(fs.readdirSync(cwd)).to.include.members(['report.xml', 'report.html']);
    const shell = spawn('sh', ['-c', command.replace('npx lockstep', '"$0"'), BIN], { cwd });
    expect(await once(shell, 'close')).to.deep.equal([1, null]);
  });

  it('shows calls, events and state with --verbose', async () => {
    const file = traceFile([{ from: 'module', call: 'escrow.createEscrow', args: [5, 'user1', 'erc20', 0] }]);
    const { status, stdout } = await lockstep(['replay', file, '--verbose']);
    expect(status).to.equal(0);
    expect(stdout).to.include('call   erc20.transferFrom(user1, escrow, 5) returns true');
    expect(stdout).to.include('event  erc20.Transfer(user1, escrow, 5)');
    expect(stdout).to.include('state  reserve(ERC20, erc20, 0): 0 -> 5');
  });

  for (const [how, code] of Object.entries({ throws: 'throw new Error("boom");', exits: 'process.exit(0);' })) {
    it(`exits 3 when a worker ${how}`, async () => {
      const { status, stdout, stderr } = await lockstep(['run', '--time', '100', '--workers', '2'], {
        preload: inWorker(code),
      });
      expect({ status, stdout }).to.deep.equal({ status: 3, stdout: '' });
      expect(stderr).to.include('a worker crashed');
    });
  }

  it('on Ctrl-C prints the summary so far, which is not a pass', async () => {
    const { status, stdout } = await lockstep(['run', '--time', '100', '--workers', '1'], {
      preload: interruptAfter('steps'),
    });
    expect(status).to.equal(130);
    expect(stdout).to.match(/INTERRUPTED [1-9][\d,]* calls compared/);
  });

  it('on Ctrl-C keeps what it has found', async () => {
    const cwd = scratchFolder();
    const args = [
      'run',
      '--time',
      '100',
      '--workers',
      '1',
      '--seed',
      '1',
      '--suite',
      'escrow',
      '--keep-going',
      '--artifacts',
      await bugBuild('claim-keeps-reserve'),
    ];
    expect(await lockstep(args, { cwd, preload: interruptAfter('failures') })).to.include({ status: 1 });
    expect(fs.readdirSync(path.join(cwd, 'lockstep-failures'))).to.not.be.empty;
  });
});
