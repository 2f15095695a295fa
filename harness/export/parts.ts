/** A test and what it stands on, as one file or as several. Each part needs only those before it. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { readHead, statOf } from '../files.ts';
import { spaced } from './text.ts';

export interface Part {
  readonly name: string;
  readonly lines: readonly string[];
}

export interface FoundryTest {
  readonly introduction: readonly string[];
  readonly shared: readonly Part[];
  readonly contract: readonly string[];
}

export interface SourceFile {
  readonly file: string;
  readonly text: string;
}

export const SOLIDITY_START = '// SPDX';
const SHARED_FOLDER = 'lockstep';
const SHARED_NOTICE = [
  '// Written by `lockstep export`, for each test that imports it. No later export changes it.',
  '// forgefmt: disable-start',
];

function sourceOf(groups: readonly (readonly string[])[]): string {
  const head = [`${SOLIDITY_START}-License-Identifier: UNLICENSED`, 'pragma solidity ^0.8.20;'];
  return `${spaced([head, ...groups]).join('\n')}\n`;
}

export function asOneFile({ introduction, shared, contract }: FoundryTest): string {
  return sourceOf([introduction, ...shared.map(({ lines }) => lines), contract]);
}

/** Git may have changed the line endings. */
export function holds(file: string, text: string): boolean {
  if (!statOf(file).isFile()) return false;
  const content = readHead(file, 2 * Buffer.byteLength(text) + 1);
  return content.toString().replaceAll('\r\n', '\n') === text.replaceAll('\r\n', '\n');
}

/**
 * A part is named after its content, which names the part before it. So tests share exactly what they have in common.
 * The ending is that of a test, for tools that leave tests out.
 */
function placeFor(folder: string, name: string, text: string): string {
  const stem = `${name}-${createHash('sha256').update(text).digest('hex').slice(0, 10)}`;
  // A file of that name with other content has been edited, and is left to the tests that import it already.
  for (let copy = 1; ; copy++) {
    const file = path.join(folder, `${stem}${copy === 1 ? '' : `-${copy}`}.t.sol`);
    if (!fs.existsSync(file) || holds(file, text)) return file;
  }
}

/** @param folder That of the test. Nothing is written to it yet. */
export function asSeveralFiles(test: FoundryTest, folder: string): { shared: SourceFile[]; text: string } {
  const shared: SourceFile[] = [];
  const importFrom = (place: string): string[] =>
    shared.slice(-1).map(({ file }) => `import "${place}/${path.basename(file)}";`);
  for (const { name, lines } of test.shared) {
    const text = sourceOf([SHARED_NOTICE, importFrom('.'), lines]);
    shared.push({ file: placeFor(path.join(folder, SHARED_FOLDER), name, text), text });
  }
  return { shared, text: sourceOf([importFrom(`./${SHARED_FOLDER}`), test.introduction, test.contract]) };
}
