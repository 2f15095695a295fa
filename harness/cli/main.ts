import v8 from 'node:v8';
import { CommanderError } from 'commander';
import { InputError } from '../errors.ts';
import { Exit } from './output.ts';
import { createProgram } from './program.ts';

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.badInput;
  } else if (error instanceof InputError) {
    console.error(`lockstep: ${error.message}`);
    process.exitCode = Exit.badInput;
  } else {
    console.error('lockstep: a fault of the tool itself, which says nothing about the contracts:\n', error);
    process.exitCode = Exit.fault;
  }
}

// A search keeps little and discards much. Left alone, V8 lets the heap grow to many times what is in use.
v8.setFlagsFromString('--heap-growing-percent=50');

// Node's own status for a crash is 1, which would read as a finding.
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});
// A reader such as `head` may go away early. The verdict still stands.
process.stdout.on('error', () => undefined);

// Under npx, one Ctrl-C arrives twice, so only a later one gives up on the summary.
const REPEAT_MILLISECONDS = 1000;
const interruption = new AbortController();
let interruptedAt: number | undefined;
for (const name of ['SIGINT', 'SIGTERM']) {
  process.on(name, () => {
    interruptedAt ??= performance.now();
    if (performance.now() - interruptedAt > REPEAT_MILLISECONDS) process.exit(Exit.interrupted);
    interruption.abort();
  });
}

// Should the work ever stall with nothing left to wait for, that is no pass.
process.exitCode = Exit.fault;
await createProgram(interruption.signal).parseAsync().catch(fail);
