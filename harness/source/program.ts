/** A contract's creation code or deployed code, with the source of each instruction. */
import type { Artifact } from '../build/build.ts';
import type { Definition, Statement } from './outline.ts';
import type { CodePattern } from './patterns.ts';
import type { SourceFile } from './source-file.ts';
import { isSameSpan, type MappedInstruction, OP, type Span } from './source-map.ts';

/** An instruction. Outside any function, it is the compiler's own work. */
export interface Site extends MappedInstruction {
  readonly file: SourceFile | undefined;
  readonly definition: Definition | undefined;
  readonly statement: Statement | undefined;
}

const standsFor = (site: Site | undefined, file: SourceFile, span: Span): boolean =>
  site?.file === file && isSameSpan(site, span);

export class Program {
  readonly sites: readonly Site[];
  readonly files: readonly SourceFile[];
  private readonly byPc: Site[] = [];
  private readonly jumps: readonly Site[];

  constructor(
    readonly artifact: Artifact,
    readonly pattern: CodePattern,
    readonly isViaIR: boolean,
    instructions: readonly MappedInstruction[],
    files: ReadonlyMap<number, SourceFile>,
  ) {
    const known = new Map<string, Pick<Site, 'file' | 'definition' | 'statement'>>();
    this.sites = instructions.map((instruction) => {
      const key = `${instruction.sourceId}:${instruction.start}:${instruction.end}`;
      const file = files.get(instruction.sourceId);
      const origin = known.get(key) ?? {
        file,
        definition: file?.definitionAround(instruction),
        statement: file?.statementAround(instruction),
      };
      known.set(key, origin);
      return (this.byPc[instruction.pc] = { ...instruction, ...origin });
    });
    this.jumps = this.sites.filter(({ op }) => op === OP.JUMP || op === OP.JUMPI);
    this.files = [...files.values()];
  }

  at(pc: number | undefined): Site | undefined {
    return pc === undefined ? undefined : this.byPc[pc];
  }

  /** The instruction that follows it in the code. */
  after({ pc, op }: Site): Site | undefined {
    return this.byPc[pc + 1 + (op > OP.PUSH0 && op <= OP.PUSH32 ? op - OP.PUSH0 : 0)];
  }

  /** The jumps with that opcode that stand for the span as a whole. */
  jumpsOf(file: SourceFile, span: Span, op: number = OP.JUMPI): Site[] {
    return this.jumps.filter((site) => site.op === op && standsFor(site, file, span));
  }

  /** The conditional jumps to an instruction that stands for the span as a whole. */
  jumpsTo(file: SourceFile, span: Span): Site[] {
    return this.jumps.filter(({ op, target }) => op === OP.JUMPI && standsFor(this.at(target), file, span));
  }
}
