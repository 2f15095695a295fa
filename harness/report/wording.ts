/** Small pieces of wording that all the forms of a report share. */

export const number = (value: number): string => Math.round(value).toLocaleString('en-US');
export const plural = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Whether a function belongs to one of the two contracts under test. */
export const isTested = (label: string): boolean => /^(escrow|timelock)\./.test(label);
