/** Held by whichever thread is writing a file, so that the process never ends in the middle of a write. */
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const KEY = 'lockstep.writeLock';
const [FREE, HELD] = [0, 1];
/** A disk that has stopped answering must not keep the process alive. */
const PATIENCE_MILLISECONDS = 5000;

const lock = (getEnvironmentData(KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(KEY, lock);

/** Waits for a write that is under way, and holds back any other. */
export function holdWrites(): void {
  while (Atomics.compareExchange(lock, 0, FREE, HELD) !== FREE) {
    if (Atomics.wait(lock, 0, HELD, PATIENCE_MILLISECONDS) === 'timed-out') return;
  }
}

export function withWriteLock(write: () => void): void {
  holdWrites();
  try {
    write();
  } finally {
    Atomics.store(lock, 0, FREE);
    Atomics.notify(lock, 0);
  }
}
