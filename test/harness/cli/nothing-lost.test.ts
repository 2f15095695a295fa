import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'chai';
import { bugBuild } from '../../support/builds.ts';
import { scratchFolder, traceFile } from '../../support/scratch.ts';
import { lockstep, shell } from './lockstep.ts';

const STEPS = [
  { from: 'module', call: 'escrow.createEscrow', args: [5, 'user1', 'erc20', 0] },
  { from: 'module', call: 'escrow.claim', args: [1, 5, 'user2'] },
];

describe('files, pipes and signals', () => {
  let cwd, faulty;
  const at = (name) => path.join(cwd, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');

  before(async () => (faulty = await bugBuild('claim-keeps-reserve')));
  beforeEach(() => {
    cwd = scratchFolder();
    traceFile(STEPS, {}, at('a.json'));
  });

  it('refuses a report path that would destroy something, before any work', async () => {
    const trace = read('a.json');
    await shell('ln -s a.json soft.xml; ln a.json hard.xml; cp a.json b.json; ln -s new.xml dangling.xml', cwd);
    fs.writeFileSync(at('wide'), `\ufeff${trace}`, 'utf16le');
    fs.writeFileSync(at('A.sol'), 'contract A {}');
    for (const [flags, cause] of [
      ...['a.json', 'b.json', 'soft.xml', 'hard.xml', 'wide', 'A.sol'].map((file) => [
        `--html ${file}`,
        'never replaces',
      ]),
      ['--junit .', 'is a folder'],
      ['--junit reports/', 'is a folder'],
      ['--junit new.xml --html dangling.xml', 'are one file'],
    ]) {
      const { status, stdout, stderr } = await shell(`lockstep replay a.json ${flags}`, cwd);
      expect({ status, stdout }, flags).to.deep.equal({ status: 2, stdout: '' });
      expect(stderr).to.include(cause);
    }
    expect([read('a.json'), read('b.json')]).to.deep.equal([trace, trace]);
  });

  it('writes through a link, and over an earlier report', async () => {
    await shell('ln -s real.xml link.xml; echo "<html>" > old.json', cwd);
    expect(await shell('lockstep replay a.json --junit link.xml --html old.json', cwd)).to.include({ status: 0 });
    expect(fs.lstatSync(at('link.xml')).isSymbolicLink()).to.equal(true);
    expect(read('real.xml')).to.match(/<testsuites (?![^>]*skipped)/);
    expect(read('old.json')).to.include('<!doctype html>');
  });

  it('writes into a named pipe and into standard output, and replaces neither', async () => {
    const script = 'mkfifo pipe; cat pipe > got & lockstep replay a.json --junit pipe --html /dev/stdout > log && wait';
    expect(await shell(script, cwd)).to.include({ status: 0 });
    expect(fs.statSync(at('pipe')).isFIFO()).to.equal(true);
    expect(read('got')).to.include('</testsuites>');
    expect(read('log')).to.match(/PASSED[^]*<\/html>/);
  });

  it('takes a write that falls short for an error, and leaves no part of a file', async () => {
    for (const command of ['export a.json --out T.t.sol', 'replay a.json --html r.html', 'export a.json > log']) {
      const { status, stderr } = await shell(`ulimit -f 4; lockstep ${command}`, cwd);
      expect({ status, said: stderr.includes('cannot be written') }, stderr).to.deep.equal({ status: 2, said: true });
    }
    const files = fs.readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.map(({ name }) => name)).to.have.members(['a.json', 'log']);
  });

  it('writes the other reports when one fails, and the finding to standard error if need be', async () => {
    const script = `ulimit -f 2000; head -c 2048000 /dev/zero > log; lockstep replay a.json --artifacts ${faulty} --junit a.json/r --html r.html >> log`;
    const { status, stderr } = await shell(script, cwd);
    expect(status).to.equal(1);
    expect(stderr).to.include('FAILED escrow.claim').and.include('a.json/r: cannot be written');
    expect(read('r.html')).to.include('</html>');
  });

  it('keeps its verdict and its reports when nothing reads its output', async () => {
    await shell('{ lockstep replay a.json --verbose --json --junit r.xml 2>&1; echo $? > status; } | true', cwd);
    expect(read('status')).to.equal('0\n');
    expect(read('r.xml')).to.include('</testsuites>');
  });

  it('prints a finding that cannot be saved, with its seed and its trace', async () => {
    const flags = `--artifacts ${faulty} --seed 1 --sequences 20 --suite escrow --workers 1 --out a.json/failures`;
    const { status, stdout } = await shell(`lockstep run ${flags}`, cwd);
    expect(status).to.equal(1);
    expect(stdout).to.include('seed 1').and.include('not saved (a.json/failures');
    const [, trace, command] = /failure\.json:\n([^]*)Replay: (.*)/.exec(stdout);
    fs.writeFileSync(at('failure.json'), trace);
    expect(await shell(command, cwd)).to.include({ status: 1 });
  });

  it('prints odd names as text, in a command that still replays the failure', async () => {
    const name = "it's\n\u001b[31m \u009b é! $HOME %s.json";
    fs.renameSync(at('a.json'), at(name));
    const { stdout } = await lockstep(['replay', name, '--artifacts', faulty, '--strict-writes', '--verbose'], { cwd });
    const { stderr } = await lockstep(['replay', `no ${name}`], { cwd });
    for (const text of [stdout, stderr])
      expect(text).to.include("it's\\u{a}\\u{1b}[31m \\u{9b}").and.not.include('\u001b');
    const [, command] = /Replay: (.*--strict-writes)/.exec(stdout);
    expect(await shell(command, cwd)).to.include({ status: 1 });
  });

  it('gives the remedy for UTF-16 and for a half-written saved failure', async () => {
    for (const mark of ['\ufeff', '']) {
      fs.writeFileSync(at('wide.json'), mark + read('a.json'), 'utf16le');
      expect((await shell('lockstep replay wide.json', cwd)).stderr).to.match(/wide.json: .*UTF-16.*save it as UTF-8/);
    }
    const { stderr } = await shell('mkdir f; head -c 50 a.json > f/failure-1.json; lockstep run --out f', cwd);
    expect(stderr).to.match(/failure-1.json: [^]*delete it/);
  });

  for (const command of ['replay', 'shrink', 'record', 'export']) {
    it(`hears Ctrl-C in ${command} while it is busy reading`, async () => {
      const preload = `
        import fs from 'node:fs';
        const { readFileSync } = fs;
        fs.readFileSync = (file, ...rest) => {
          if (file === 'a.json') for (process.kill(process.pid, 'SIGINT'); ; );
          return readFileSync(file, ...rest);
        };`;
      expect(await lockstep([command, 'a.json'], { cwd, preload })).to.include({ status: 130, stdout: '' });
    });
  }

  it('hears Ctrl-C while it waits for the reader of a pipe', async () => {
    await shell('mkfifo pipe', cwd);
    const preload = `
      import fs from 'node:fs';
      const { openSync } = fs;
      fs.openSync = (file, ...rest) => {
        if (file === 'pipe') process.kill(process.pid, 'SIGINT');
        return openSync(file, ...rest);
      };`;
    expect(await lockstep(['replay', 'a.json', '--junit', 'pipe'], { cwd, preload })).to.include({ status: 130 });
  });
});
