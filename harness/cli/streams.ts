/** Writes to standard output, pipes and devices: in full or with an error, and without blocking Ctrl-C. */
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../errors.ts';
import { fileError } from '../files.ts';
import { printableMessage } from '../printable.ts';

export type StandardStream = typeof process.stdout | typeof process.stderr;

const READER_WAIT_SECONDS = 5;
const RETRY_MILLISECONDS = 5;

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** A reader such as `head` may go away early. It has what it wanted, and the verdict still stands. */
const isReaderGone = (error: unknown): boolean =>
  ['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED'].includes(codeOf(error) ?? '');

export async function print(stream: StandardStream, text: string): Promise<void> {
  try {
    const stat = fs.fstatSync(stream.fd);
    // Node's own stream to a file takes a short write for a whole one.
    if (!stream.isTTY && !stat.isFIFO() && !stat.isSocket()) return fs.writeFileSync(stream.fd, Buffer.from(text));
    await new Promise<void>((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
  } catch (error) {
    if (!isReaderGone(error)) throw fileError(`standard ${stream.fd === 1 ? 'output' : 'error'}`, 'written', error);
  }
}

export function warn(message: string): void {
  process.stderr.write(`lockstep: ${printableMessage(message)}\n`);
}

async function openWhenRead(file: string): Promise<number> {
  for (const startedAt = performance.now(); performance.now() - startedAt < READER_WAIT_SECONDS * 1000;) {
    try {
      return fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    } catch (error) {
      if (codeOf(error) !== 'ENXIO' || !fs.statSync(file).isFIFO()) throw fileError(file, 'written', error);
    }
    await sleep(RETRY_MILLISECONDS);
  }
  throw new InputError(`${file}: cannot be written: nothing opened the pipe for reading in ${READER_WAIT_SECONDS} s`);
}

/** Writes into a named pipe or a device, which stays what it is. */
export async function writeInto(file: string, text: string): Promise<void> {
  const [fd, bytes] = [await openWhenRead(file), Buffer.from(text)];
  try {
    for (let written = 0; written < bytes.length;) {
      try {
        written += fs.writeSync(fd, bytes, written);
      } catch (error) {
        if (isReaderGone(error)) return;
        if (codeOf(error) !== 'EAGAIN') throw fileError(file, 'written', error);
        await sleep(RETRY_MILLISECONDS);
      }
    }
  } finally {
    fs.closeSync(fd);
  }
}
