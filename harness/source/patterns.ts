/** Recognizes running code as an artifact's. Plain data goes in, so a worker needs neither sources nor maps. */

export interface CodePattern {
  /** With zeros where immutables and the addresses of libraries go. */
  readonly code: Uint8Array;
  /** Creation code is followed by its arguments. */
  readonly isCreation: boolean;
}

function matches({ code, isCreation }: CodePattern, running: Uint8Array): boolean {
  if (isCreation ? running.length < code.length : running.length !== code.length) return false;
  return code.every((byte, i) => byte === 0 || byte === running[i]);
}

export class CodeMatcher {
  private readonly known = new WeakMap<Uint8Array, number>();

  constructor(private readonly patterns: readonly CodePattern[]) {}

  /** The position of the code's pattern, or -1. */
  indexOf(running: Uint8Array): number {
    let index = this.known.get(running);
    if (index === undefined) {
      const found = this.patterns.filter((pattern) => matches(pattern, running));
      // Two builds may differ only in a constant that is zero in one of them.
      const blanks = ({ code }: CodePattern): number => code.filter((byte) => byte === 0).length;
      index = this.patterns.indexOf(found.toSorted((a, b) => blanks(a) - blanks(b))[0] as CodePattern);
      this.known.set(running, index);
    }
    return index;
  }
}
