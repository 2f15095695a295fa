/** The small pieces that the page's sections are made of. */
import { whenever } from '../wording.ts';
import { type Content, type Markup, markup } from './markup.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'quiet';

export const code = (text: string): Markup => markup`<code>${text}</code>`;
export const badge = (tone: Tone, text: string): Markup => markup`<span class="badge ${tone}">${text}</span>`;

/** A sentence in which backticks mark code. */
export function prose(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? code(part) : part));
}

/** What an invariant claims, and when. */
export function claim(text = '', precondition?: string): Markup {
  return markup`${prose(text)} <span class="quiet">${prose(whenever(precondition))}</span>`;
}

export function list(items: readonly Content[]): Content {
  return items.length > 0 && markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export interface Row {
  readonly cells: readonly Content[];
  /** The row is at fault. */
  readonly marked?: boolean;
}

/** The first cell of a row names it. Cells repeat their heading, for narrow screens, where a row becomes a stack. */
export function table(kind: string, headings: readonly string[], rows: readonly Row[]): Content {
  const row = ({ cells: [name, ...cells], marked }: Row): Markup => markup`
<tr${marked && markup` class="marked"`}><th scope="row">${name}</th>${cells.map(
    (cell, i) => markup`<td data-heading="${headings[i + 1]}"><div>${cell}</div></td>`,
  )}</tr>`;
  const head = headings.map((heading) => markup`<th scope="col">${heading}</th>`);
  return (
    rows.length > 0 &&
    markup`<table class="${kind}"><thead><tr>${head}</tr></thead><tbody>${rows.map(row)}</tbody></table>`
  );
}

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly lead?: string;
  /** A section with nothing to show is left out. */
  readonly body: Content;
}
