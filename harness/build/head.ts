/** Reads just the start of a file. Compilers put what we need first, and megabytes of other output after it. */
import fs from 'node:fs';
import { InputError } from '../errors.ts';

const FIRST_BYTES = 32 * 1024;

/** Reads more and more, until `isEnough` holds for the bytes or there are no more. */
export function readHead(file: string, maxBytes: number, isEnough: (head: Buffer) => boolean): Buffer {
  let descriptor: number | undefined;
  try {
    // Opening a FIFO would otherwise wait for a writer.
    descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    for (let size = FIRST_BYTES; ; size = Math.min(4 * size, maxBytes)) {
      const buffer = Buffer.allocUnsafe(size);
      const head = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, size, 0));
      if (head.length < size || size === maxBytes || isEnough(head)) return head;
    }
  } catch (error) {
    // A broken link, a pipe or a socket holds no artifact. A file that we may not read could hold the one to test.
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ELOOP', 'ESPIPE', 'ENXIO'].includes(code)) return Buffer.alloc(0);
    throw new InputError(`${file}: cannot be read: ${message}`, { cause: error });
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
