/** Tables, lists and sections of plain text. */
import type colors from 'picocolors';
import { printable } from '../../printable.ts';

export type Palette = ReturnType<typeof colors.createColors>;

export const WIDTH = 100;
export const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

export function table(
  cells: readonly (readonly string[])[],
  rightAligned: (column: number) => boolean = () => false,
): string[] {
  const rows = cells.map((row) => row.map(printable));
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell[rightAligned(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function wrapped(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length < WIDTH) lines[lines.length - 1] = `${last}, ${item}`;
    else lines.push(item);
  }
  return lines;
}

export function section(title: string, lines: readonly string[], paint: (text: string) => string): string[] {
  return lines.length === 0 ? [] : [paint(printable(title)), ...indent(lines.map(printable)), ''];
}

/** A lead and as many items as fit in so many lines, with a count of the rest. */
export function listWithin(lead: string, items: readonly string[], maxLines: number): string[] {
  const linesFor = (count: number): string[] => {
    const [first, ...others] = items.slice(0, count);
    const [head = '', ...rest] = wrapped([`${lead} ${first}`, ...others]);
    const lines = [head, ...indent(rest)];
    return count < items.length ? lines.with(-1, `${lines.at(-1)} and ${items.length - count} more`) : lines;
  };
  let count = maxLines === Infinity ? items.length : 1;
  while (count < items.length && linesFor(count + 1).length <= maxLines) count++;
  return linesFor(count);
}

export interface Style {
  readonly color?: boolean | undefined;
  /** Nothing is folded or cut short, and the tables of counts are added. */
  readonly verbose?: boolean | undefined;
}
