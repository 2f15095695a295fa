/** Text in Solidity source. Titles, notes and file names come from outside, and must stay text. */

function escaped(characters: string): string {
  return Buffer.from(characters).toString('hex').replace(/../g, '\\x$&');
}

/** Control characters can end a comment or reorder its display, and solc and forge obey the directives even there. */
const UNSAFE_IN_COMMENT = /[\p{C}\p{Zl}\p{Zp}]|(?<=SPDX-License-Identifier|forge-config):/gu;

export function comment(text: string): string {
  return `// ${text.replace(UNSAFE_IN_COMMENT, escaped)}`;
}

export function stringLiteral(text: string): string {
  return `"${text.replace(/[^ -~]|["\\]/gu, escaped)}"`;
}

export function identifier(prefix: string, text: string): string {
  return `${prefix}_${text.replace(/\W+/g, '_')}`;
}

export function block(head: string, body: readonly string[]): string[] {
  return [`${head} {`, ...body.map((line) => line && `    ${line}`), '}'];
}

/** Joins groups of lines, with an empty line between them. */
export function spaced(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, i) => (i === 0 ? group : ['', ...group]));
}
