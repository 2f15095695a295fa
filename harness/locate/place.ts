/** Where a failure is in the source, as plain JSON data. */

export interface SourceLine {
  readonly file: string;
  readonly line: number;
  /** Such as `EscrowManager._payOut`, or the name of a rule. Empty if it has none. */
  readonly function: string;
  /** The statement that begins there, or the head of the function. It may have several lines. */
  readonly text: string;
}

export type BytecodeAction =
  | 'reverted'
  | 'returned'
  | 'logged'
  | 'wrote'
  | 'called'
  /** The getter that gave the differing answer. */
  | 'read'
  /** The function in which a check, a log or a write is missing, or of which no more is known than that it ran. */
  | 'no check'
  | 'no log'
  | 'no write'
  | 'ran';

/** `rule` is the rule of the whole function, and `claim` is an invariant or a guarantee. */
export type ModelAction = 'reverts' | 'logs' | 'writes' | 'rule' | 'claim';

export type Place = {
  /** The `field` of a difference, or the ID of a broken invariant. */
  readonly about: string;
  /** The line itself, and then those that called it. */
  readonly stack: readonly SourceLine[];
} & (
  | { readonly side: 'bytecode'; readonly action: BytecodeAction }
  | { readonly side: 'model'; readonly action: ModelAction }
);

const MAX_EXCERPT_LINES = 6;

/** Some lines of source, without the indentation that they share. */
export function excerptOf(lines: readonly string[]): string {
  const indentation = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const shown = lines.slice(0, MAX_EXCERPT_LINES).map((line) => line.slice(indentation).trimEnd());
  return [...shown, ...(lines.length > MAX_EXCERPT_LINES ? ['…'] : [])].join('\n');
}
