/** The entry point of the thread that does a command's work. Only that command's code is loaded. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { bundle } from '../bundle.ts';
import type { ReplayOptions } from '../commands/replay.ts';
import { InputError } from '../errors.ts';
import { printable } from '../printable.ts';
import type { Report } from '../report/report.ts';
import { formatStep } from '../report/text/step.ts';
import type { Job, JobMessage } from './job.ts';

const port = parentPort as MessagePort;
const tell = (message: JobMessage): void => port.postMessage(message);
const controller = new AbortController();
const { signal } = controller;
const common = { signal, onFinding: (): void => tell({ kind: 'will report' }) };

port.once('message', () => {
  tell({ kind: 'will report' });
  controller.abort();
});
// Work that stalls with nothing left to wait for must end the thread.
port.unref();

const onStep: ReplayOptions['onStep'] = (file, number, account) =>
  tell({ kind: 'step', text: `${number === 1 ? `${printable(file)}\n\n` : ''}${formatStep(number, account)}\n\n` });

async function work(job: Job): Promise<Report | string> {
  switch (job.command) {
    case 'run': {
      const { run } = await import('../commands/run.ts');
      return run(bundle, { ...job.options, ...common, onProgress: (progress) => tell({ kind: 'progress', progress }) });
    }
    case 'replay': {
      const { replay } = await import('../commands/replay.ts');
      return replay(bundle, job.paths, { ...job.options, ...common, onStep: job.options.verbose ? onStep : undefined });
    }
    case 'shrink':
      return (await import('../commands/shrink.ts')).shrink(bundle, job.file, { ...job.options, ...common });
    case 'record':
      return (await import('../commands/record.ts')).record(bundle, { ...job.options, ...common });
    case 'init':
      return (await import('../commands/init.ts')).init(bundle, job.options);
    case 'export': {
      const { exportTrace } = await import('../commands/export.ts');
      return exportTrace(bundle, job.file, { ...job.options, signal, onNote: (text) => tell({ kind: 'note', text }) });
    }
  }
}

try {
  tell({ kind: 'result', result: await work(workerData as Job) });
} catch (error) {
  if (error instanceof InputError) tell({ kind: 'refusal', text: error.message });
  else if (signal.aborted && error === signal.reason) tell({ kind: 'interrupted' });
  else throw error;
}
