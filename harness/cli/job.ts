/** Does a command's work on a thread of its own, which leaves the main one free to hear Ctrl-C. */
import { Worker } from 'node:worker_threads';
import type { ExportOptions } from '../commands/export.ts';
import type { InitOptions } from '../commands/init.ts';
import type { RecordOptions } from '../commands/record.ts';
import type { ReplayOptions } from '../commands/replay.ts';
import type { RunOptions } from '../commands/run.ts';
import type { ShrinkOptions } from '../commands/shrink.ts';
import { InputError } from '../errors.ts';
import type { Report } from '../report/report.ts';
import type { Progress } from '../search/search.ts';
import type { Interruption } from './interruption.ts';
import { ProgressLine } from './progress.ts';
import { warn } from './streams.ts';

export type TestJob =
  | { command: 'run'; options: RunOptions }
  | { command: 'replay'; paths: string[]; options: ReplayOptions & { verbose?: boolean } }
  | { command: 'shrink'; file: string; options: ShrinkOptions }
  | { command: 'record'; options: RecordOptions };
export type Job =
  TestJob | { command: 'export'; file: string; options: ExportOptions } | { command: 'init'; options: InitOptions };

export type JobMessage =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'step' | 'note' | 'refusal'; text: string }
  /** It has a finding, or it has heard that it is to stop. */
  | { kind: 'will report' }
  | { kind: 'interrupted' }
  | { kind: 'result'; result: Report | string };

export function perform<J extends Job>(
  job: J,
  interruption: Interruption,
  onStep?: (text: string) => void,
): Promise<J extends TestJob ? Report : string> {
  const worker = new Worker(new URL('./job-thread.js', import.meta.url), { workerData: job });
  const progress = job.command === 'run' ? new ProgressLine(process.stderr) : undefined;
  interruption.signal.addEventListener('abort', () => worker.postMessage('stop'));
  return new Promise<J extends TestJob ? Report : string>((resolve, reject) => {
    worker.on('error', reject);
    worker.on('exit', () => reject(new Error('the command ended without a result')));
    worker.on('message', (message: JobMessage) => {
      switch (message.kind) {
        case 'progress':
          interruption.isWorthWaiting = true;
          return progress?.show(message.progress);
        case 'will report':
          interruption.isWorthWaiting = true;
          return;
        case 'step':
          return onStep?.(message.text);
        case 'note':
          return warn(message.text);
        case 'refusal':
          return reject(new InputError(message.text));
        case 'interrupted':
          return interruption.quit();
        case 'result':
          return resolve(message.result as J extends TestJob ? Report : string);
      }
    });
  }).finally(() => {
    interruption.isWorthWaiting = false;
    progress?.clear();
    void worker.terminate();
  });
}
