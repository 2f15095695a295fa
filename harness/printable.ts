/** Names and messages come from outside, and must reach a terminal or a shell as text. */

/** What a terminal would obey, and what would reorder the text around it. */
const UNPRINTABLE = /[\p{Control}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

const hexOf = (character: string): string => character.charCodeAt(0).toString(16);

/** The text on one line, with each control character spelt out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${hexOf(character)}}`);
}

/** A message breaks its lines only around an indented list. Any other line break came from a name in it. */
export function printableMessage(message: string): string {
  return message
    .split(/\n(?= {2})|(?<=\n {2}.*)\n/)
    .map(printable)
    .join('\n');
}

/** JSON that means the same, with the control characters that `JSON.stringify` leaves alone escaped too. */
export function printableJson(json: string): string {
  return json.replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : `\\u${hexOf(character).padStart(4, '0')}`,
  );
}

/** One word of a POSIX shell command, on one line. */
export function shellWord(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const escaped = word.replace(/[^\w./ ]/gu, (character) =>
    Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  // Every shell has printf, but `$(…)` drops a final line break.
  return word.endsWith('\n') ? `$'${escaped}'` : `"$(printf '${escaped}')"`;
}
