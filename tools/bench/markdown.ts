/** Figures, targets and tables as text. A figure that could not be measured is undefined. */
import { ratio } from './statistics.ts';

export type Format = (figure: number | undefined) => string;
export type Row = readonly string[];

function format(digits: number, unit: string): Format {
  const numbers = new Intl.NumberFormat('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (figure) => (figure === undefined ? 'n/a' : `${numbers.format(figure)}${unit}`);
}

export const asCount: Format = format(0, '');
export const asSeconds: Format = format(2, ' s');
export const asMilliseconds: Format = format(3, ' ms');
export const asMegabytes: Format = format(0, ' MB');
export const asRatio: Format = format(2, '×');

export function target(wording: string, figure: number | undefined, isMet: (figure: number) => boolean): string {
  return `${wording}: ${figure === undefined ? 'not measured' : isMet(figure) ? 'met' : '**missed**'}`;
}

/** Short rows are filled with empty cells. */
export function table(header: Row, rows: readonly Row[]): string {
  const line = (cells: Row): string => `| ${header.map((_, column) => cells[column] ?? '').join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

export const BESIDE_PEER: Row = ['Measure', 'Lockstep', 'Peer', 'Lockstep ÷ peer', 'Target'];
export const ALONE: Row = ['Measure', 'Lockstep', 'Target'];

/** The cells of both tools' figures, and of their ratio. */
export function beside(show: Format, lockstep: number | undefined, peer: number | undefined): Row {
  return [show(lockstep), show(peer), asRatio(ratio(lockstep, peer))];
}
