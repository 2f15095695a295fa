/** Which source file a number in a source map stands for. */
import type { Compilation } from './compilation.ts';
import type { Span } from './source-map.ts';

const isWordAt = (content: Buffer, offset: number): boolean => /[\w$]/.test(String.fromCharCode(content[offset] ?? 0));
const isBlankAt = (content: Buffer, offset: number): boolean => (content[offset] ?? 0) <= 0x20;

/** A span of a source map begins and ends with a whole token. In any other file, few do. */
function fits(content: Buffer, { start, end }: Span): boolean {
  const splitsWord = (offset: number): boolean => isWordAt(content, offset - 1) && isWordAt(content, offset);
  return !isBlankAt(content, start) && !isBlankAt(content, end - 1) && !splitsWord(start) && !splitsWord(end);
}

/**
 * Where the build's records are missing or disagree, it is the one file that the spans fit.
 * @returns nothing for the compiler's own routines, which have a number too.
 */
export function sourceNumbered(
  id: number,
  spans: readonly Span[],
  { sources, numberings }: Compilation,
  contentOf: (name: string) => Buffer | undefined,
): string | undefined {
  const recorded = new Set(numberings.map((numbering) => numbering.get(id)));
  if (recorded.size === 1) return [...recorded][0];
  const fitting = [...sources.keys()].filter((name) => {
    const content = recorded.size === 0 || recorded.has(name) ? contentOf(name) : undefined;
    return content && spans.every((span) => span.start === span.end || fits(content, span));
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}
