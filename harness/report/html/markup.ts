/** Templates for HTML and XML in which every value is text, unless it was itself made by a template. */
import { htmlEscape } from 'escape-goat';

export class Markup {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` leave nothing, so that a part can be conditional. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** What XML forbids even as a character reference, and what would reorder the text around it. */
const UNPRINTABLE = /(?![\t\n])[\p{Control}\p{Surrogate}\p{Noncharacter_Code_Point}\p{Bidi_Control}]/gu;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return htmlEscape(
    String(content).replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`),
  );
}

/** Values may stand between tags, or inside a quoted attribute. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(literals.map((literal, i) => literal + sourceOf(values[i])).join(''));
}
