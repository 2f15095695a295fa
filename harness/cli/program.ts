/** The command line. The commands' code is loaded on another thread, so that `--help` is instant. */
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { BUILD_FLAGS } from '../build/options.ts';
import type { ExportOptions } from '../commands/export.ts';
import type { InitOptions } from '../commands/init.ts';
import type { RecordOptions } from '../commands/record.ts';
import type { ReplayOptions } from '../commands/replay.ts';
import type { RunOptions } from '../commands/run.ts';
import type { ShrinkOptions } from '../commands/shrink.ts';
import { printable } from '../printable.ts';
import { exportAction, initAction, testAction } from './actions.ts';
import type { Interruption } from './interruption.ts';
import { noteFailedWrite, type OutputOptions } from './output.ts';
import { print } from './streams.ts';

const { version } = createRequire(import.meta.url)('lockstep/package.json') as { version: string };

const EXIT_HELP = `
Exit status: 0 all agreed; 1 a divergence or a broken invariant; 2 bad usage or input;
3 a fault of the tool itself; 130 interrupted, with nothing found so far.`;

function toNumber(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value) || value < 0) throw new InvalidArgumentError('It must be a number, not below zero.');
  return value;
}

function withBuildOptions(command: Command): Command {
  command.option(
    '--config <file>',
    'the config to use (default: the lockstep.config.ts of this project, if it has one)',
  );
  command.option('--no-config', 'use no config');
  for (const [flag, help] of Object.values(BUILD_FLAGS)) command.option(flag, help);
  return command;
}

function withTestOptions(command: Command): Command {
  return withBuildOptions(command)
    .addOption(new Option('--engine <name>', 'plain is the unmodified VM (default: fast)').choices(['fast', 'plain']))
    .option('--reread', 'read every watched getter again after every step; very slow')
    .option('--strict-writes', 'fail on a storage write that no getter shows')
    .option(
      '--verbose',
      "add the tables of counts and all that is folded; in a replay, each step's calls, events and changes",
    )
    .option('--coverage', 'measure which lines and branches of the Solidity run; slower')
    .option('--no-coverage', 'with --html, leave the coverage out')
    .option('--json', 'print the report as one JSON object')
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--html <file>', 'write a self-contained HTML report; implies --coverage')
    .option('--lcov <file>', 'write the coverage as LCOV; implies --coverage')
    .option('--cobertura <file>', 'write the coverage as Cobertura XML; implies --coverage')
    .addHelpText('after', EXIT_HELP);
}

function withSequenceOptions(command: Command): Command {
  return command
    .option('--suite <name>', 'escrow, timelock, all, or a contract of the config (default: those that the build has)')
    .option('--seed <n>', 'the same seed gives the same steps (default: random)', toNumber);
}

export function createProgram(interruption: Interruption): Command {
  const program = new Command('lockstep')
    .description('Runs a reference model of EscrowManager and TimelockController in lockstep with their bytecode.')
    .version(version)
    .configureOutput({
      // Commander sets the status once it has written, so a failed write is noted after that.
      writeOut: (text) => void print(process.stdout, text).catch((error) => setImmediate(noteFailedWrite, error)),
      outputError: (text, write) =>
        write(
          `${text
            .trimEnd()
            .split(/\n(?=\(Did you mean)/)
            .map(printable)
            .join('\n')}\n`,
        ),
    })
    .exitOverride()
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', EXIT_HELP);

  withTestOptions(
    withSequenceOptions(
      program.command('run').description('compare random sequences of calls; shrink and save what fails'),
    )
      .option('--time <seconds>', 'how long to search; shrinking may go on after it (default: 10)', toNumber)
      .option(
        '--sequences <n>',
        'stop after this many sequences; without --time, there is then no time limit',
        toNumber,
      )
      .option('--workers <n>', 'threads to search on (default: the cores available)', toNumber)
      .option('--out <dir>', 'where failures are saved, and replayed from first (default: lockstep-failures)')
      .option('--keep-going', 'go on after a failure, and report each distinct one once'),
  ).action((options: RunOptions & OutputOptions) => testAction({ command: 'run', options }, interruption));

  withTestOptions(
    program
      .command('replay')
      .description('replay traces; the model, the bytecode and each "expect" must agree')
      .argument('<file-or-dir...>'),
  ).action((paths: string[], options: ReplayOptions & OutputOptions) =>
    testAction({ command: 'replay', paths, options }, interruption),
  );

  withTestOptions(
    program
      .command('shrink')
      .description('reduce a failing trace to a short one with the same failure')
      .argument('<trace>')
      .option('--out <dir>', 'where the shrunk trace is saved (default: lockstep-failures)'),
  ).action((file: string, options: ShrinkOptions & OutputOptions) =>
    testAction({ command: 'shrink', file, options }, interruption),
  );

  withTestOptions(
    withSequenceOptions(
      program.command('record').description('write passing traces with "expect" filled in, as regression fixtures'),
    )
      .argument('[file-or-dir...]', 'traces to fill in (default: random sequences)')
      .option('--sequences <n>', 'how many random sequences to record (default: 10)', toNumber)
      .option('--out <dir>', 'where the traces are written (default: lockstep-traces)'),
  ).action((traces: string[], options: RecordOptions & OutputOptions) =>
    testAction({ command: 'record', options: { ...options, traces } }, interruption),
  );

  withBuildOptions(
    program
      .command('export')
      .description('write a trace as a Foundry test')
      .argument('<trace>')
      .option('--out <file>', 'the Solidity file to write (default: standard output)'),
  ).action((file: string, options: ExportOptions) => exportAction(file, options, interruption));

  const init = program.command('init').description('look at the build, and write a lockstep.config.ts to start from');
  for (const key of ['artifacts', 'escrow', 'timelock', 'assets', 'bond'] as const) init.option(...BUILD_FLAGS[key]);
  init
    .option('--contract <artifact>', 'a contract of another kind, to describe from nothing')
    .option('--out <file>', 'the file to write, which must not exist (default: lockstep.config.ts)')
    .action((options: InitOptions) => initAction(options, interruption));

  return program;
}
