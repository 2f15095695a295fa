/** A Solidity file, exactly as it was compiled. */
import { type Definition, type Outline, outlineOf, type Statement } from './outline.ts';
import { contains, type Span } from './source-map.ts';

const NEWLINE = 0x0a;

export class SourceFile {
  readonly outline: Outline;
  readonly lines: readonly string[];
  private readonly lineStarts = [0];

  /**
   * @param path From the project's root.
   * @throws if it cannot be parsed.
   */
  constructor(
    readonly path: string,
    readonly content: Buffer,
    readonly isDependency: boolean,
  ) {
    this.outline = outlineOf(content);
    this.lines = content.toString().split(/\r?\n/);
    for (const [offset, byte] of content.entries()) if (byte === NEWLINE) this.lineStarts.push(offset + 1);
  }

  /** Counted from 1. */
  lineAt(offset: number): number {
    return this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  }

  definitionAround(span: Span): Definition | undefined {
    return this.outline.definitions.find((definition) => contains(definition, span));
  }

  /** The innermost. */
  statementAround(span: Span): Statement | undefined {
    return this.outline.statements.findLast((statement) => contains(statement, span));
  }
}
