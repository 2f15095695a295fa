/** Small pieces of wording that all the forms of a report share. */

export const number = (value: number): string => Math.round(value).toLocaleString('en-US');
export const plural = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Whether a function belongs to one of the two contracts under test. */
export const isTested = (label: string): boolean => /^(escrow|timelock)\./.test(label);

export const withSource = (name: string, source: string | undefined): string =>
  source === undefined ? name : `${name} (${source})`;

export const NOT_CONFIRMED =
  'Not confirmed: the command was interrupted before the unmodified VM had run this trace. A replay confirms it.';

export const NO_COMMAND =
  "the command line cannot reproduce this, as it lacks your own invariants. Use the library's replay(file, { invariants }).";

export const notSaved = (reason: string): string => `not saved (${reason}). Save this text as failure.json:`;
