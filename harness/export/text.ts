/** Text in Solidity source. Titles, notes and file names come from outside, and must stay text. */

function escaped(characters: string): string {
  return Buffer.from(characters).toString('hex').replace(/../g, '\\x$&');
}

/** solc and forge look for these in the text of a file. */
const DIRECTIVE = '(?<=SPDX-License-Identifier|forge-config):';
/** Control characters can end a comment or reorder its display. */
const UNSAFE_IN_COMMENT = new RegExp(String.raw`[\p{C}\p{Zl}\p{Zp}]|${DIRECTIVE}`, 'gu');
const UNSAFE_IN_STRING = new RegExp(String.raw`[^ -~]|["\\]|${DIRECTIVE}`, 'gu');

export function comment(text: string): string {
  return `// ${text.replace(UNSAFE_IN_COMMENT, escaped)}`;
}

export function stringLiteral(text: string): string {
  return `"${text.replace(UNSAFE_IN_STRING, escaped)}"`;
}

export function block(head: string, body: readonly string[]): string[] {
  return [`${head} {`.trimStart(), ...body.map((line) => line && `    ${line}`), '}'];
}

/** Joins groups of lines, with an empty line between them. */
export function spaced(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, i) => (i === 0 ? group : ['', ...group]));
}
