/** The Solidity functions that a test is made of. */
import { block, comment, stringLiteral } from './text.ts';

export interface Routine {
  readonly name: string;
  readonly lines: readonly string[];
  /** It may find that the rest of the trace does not apply. */
  readonly mayEnd: boolean;
}

export const END = 'hasEnded = true;';
export const UNLESS_ENDED = 'if (hasEnded) return;';

/** @param stage Begins the message if an assertion fails. */
export function routine(
  name: string,
  stage: string,
  comments: readonly string[],
  body: readonly string[],
  { parameter = '', isRolledBack = false } = {},
): Routine {
  const head = `function ${name}(${parameter}) internal ${isRolledBack ? 'rolledBack ' : ''}during(${stringLiteral(stage)})`;
  return {
    name,
    lines: [...comments.map(comment), ...block(head, body)],
    mayEnd: body.some((line) => [END, UNLESS_ENDED].includes(line.trim())),
  };
}

export function callsTo(routines: readonly Routine[]): string[] {
  return routines.flatMap(({ name, mayEnd }) => [`${name}();`, ...(mayEnd ? [UNLESS_ENDED] : [])]);
}
