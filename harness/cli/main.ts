import v8 from 'node:v8';
import { CommanderError } from 'commander';
import { InputError } from '../errors.ts';
import { holdWrites } from '../write-lock.ts';
import { Exit } from './exit.ts';
import { Interruption } from './interruption.ts';
import { createProgram } from './program.ts';
import { warn } from './streams.ts';

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.badInput;
  } else if (error instanceof InputError) {
    warn(error.message);
    process.exitCode = Exit.badInput;
  } else {
    console.error('lockstep: a fault of the tool itself, which says nothing about the contracts:\n', error);
    process.exitCode = Exit.fault;
  }
}

// A search keeps little and discards much. Left alone, V8 lets the heap grow to many times what is in use.
v8.setFlagsFromString('--heap-growing-percent=100');
// With room for new objects, few live long enough to be copied.
v8.setFlagsFromString('--min-semi-space-size=32 --max-semi-space-size=32');
// The time is spread over many functions, so inlining any but the smallest costs the compiler more time than it saves.
v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=0 --max-inlined-bytecode-size-small=60');

// Node's own status for a crash is 1, which would read as a finding.
process.on('uncaughtException', (error) => {
  fail(error);
  holdWrites();
  process.exit();
});
// `print` hears of a failed write itself. Progress and warnings that cannot be written change no verdict.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// Should the work ever stall with nothing left to wait for, that is no pass.
process.exitCode = Exit.fault;
await createProgram(new Interruption()).parseAsync().catch(fail);
