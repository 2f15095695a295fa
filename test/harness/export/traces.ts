import path from 'node:path';
import { folderWith } from '../trace/scratch.ts';

/** Each part would end a comment or a string, or be obeyed by solc or forge, if it were copied as it is. */
export const HOSTILE_TEXT =
  'a\ncontract X {\r*/ " \\ \u2028 \u202e \0 SPDX-License-Identifier: MIT forge-config: default.isolate = false';

export const step = (from: string, call: string, ...args: unknown[]): object => ({ from, call, args });
export const payload = (call: string, ...args: unknown[]): object => ({ call, args });

export function traceFile(name: string, trace: object): string {
  const file = `${name}.json`;
  return path.join(folderWith({ [file]: { format: 'lockstep-trace/1', ...trace } }), file);
}
