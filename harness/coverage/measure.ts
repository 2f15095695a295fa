/** The coverage of one command: which code is measured, and the figures that its counts come to. */
import type { Artifact } from '../build/build.ts';
import { qualifiedName } from '../source/outline.ts';
import type { Program } from '../source/program.ts';
import type { SourceFile } from '../source/source-file.ts';
import type { Sources } from '../source/sources.ts';
import { type Coverage, type FileCoverage, totalsOf } from './coverage.ts';
import { type Hits, hitsByPattern } from './hits.ts';
import { Meter } from './meter.ts';
import { countsIn, type FileCounts } from './statements.ts';

function sum<Key, Count>(maps: readonly Map<Key, Count>[], add: (a: Count, b: Count) => Count): Map<Key, Count> {
  const total = new Map<Key, Count>();
  for (const [key, count] of maps.flatMap((map) => [...map])) {
    const earlier = total.get(key);
    total.set(key, earlier === undefined ? count : add(earlier, count));
  }
  return total;
}

/** A line has the count of the first thing that begins on it. In `if (a) revert B();`, the revert is a branch. */
function linesOf(file: SourceFile, { definitions, statements }: FileCounts): Map<number, number> {
  const inOrder = [...definitions, ...statements].sort(([a], [b]) => a.start - b.start);
  const lines = new Map<number, number>();
  for (const [{ start }, hits] of inOrder) if (!lines.has(file.lineAt(start))) lines.set(file.lineAt(start), hits);
  return lines;
}

export class Measurement {
  /** Nothing if no contract can be measured. */
  readonly meter: Meter | undefined;
  private readonly programs: readonly Program[];

  constructor(
    sources: Sources,
    private readonly artifacts: readonly Artifact[],
  ) {
    this.programs = sources.programsOf(artifacts);
    if (this.programs.length > 0) this.meter = new Meter(this.programs.map(({ pattern }) => pattern));
  }

  coverage(): Coverage | undefined {
    const { programs, meter } = this;
    if (meter === undefined) return undefined;
    const { compared } = meter;
    const all = [...new Set(programs.flatMap(({ files }) => files))];
    const counts = new Map(all.map((file) => [file, this.countsOf(file, compared)]));
    const hasOwnCode = (artifact: Artifact): boolean =>
      programs.some(
        ({ artifact: { file }, files }) =>
          file === artifact.file && files.some((one) => !one.isDependency && one.outline.statements.length > 0),
      );
    // A contract that only names its base would otherwise have nothing to count.
    const isCounted = (file: SourceFile): boolean =>
      !file.isDependency || programs.some(({ artifact, files }) => files.includes(file) && !hasOwnCode(artifact));
    const files = Array.from(counts, ([file, own]) => {
      // Where two builds have different texts under one path, that of the first build stands for the file.
      const isFirst = all.find(({ path }) => path === file.path) === file;
      return this.fileCoverage(
        file,
        own,
        this.countsOf(file, meter.measurements.uncompared),
        isFirst && isCounted(file),
      );
    })
      .filter(({ lines }) => lines.length > 0)
      .sort(
        (a, b) =>
          Number(b.counted) - Number(a.counted) || this.rank(a) - this.rank(b) || a.path.localeCompare(b.path, 'en'),
      );
    const unmeasured = this.artifacts.filter(({ file }) => !programs.some(({ artifact }) => artifact.file === file));
    return {
      ...totalsOf(files.filter(({ counted }) => counted)),
      unmeasured: [...new Set(unmeasured.map(({ name }) => name))],
      viaIR: programs.some(({ isViaIR }) => isViaIR),
      files,
    };
  }

  /** The contracts' own files come before those that they import. */
  private rank({ path }: FileCoverage): number {
    return Number(!this.artifacts.some(({ source }) => source !== undefined && path.endsWith(source)));
  }

  private countsOf(file: SourceFile, hits: Hits): FileCounts {
    const parts = hitsByPattern(
      this.programs.map(({ pattern }) => pattern),
      hits,
    ).flatMap((own, i) => {
      const program = this.programs[i] as Program;
      return program.files.includes(file) ? countsIn(program, own, file) : [];
    });
    const add = (a: number, b: number): number => a + b;
    return {
      definitions: sum(
        parts.map(({ definitions }) => definitions),
        add,
      ),
      statements: sum(
        parts.map(({ statements }) => statements),
        add,
      ),
      decisions: sum(
        parts.map(({ decisions }) => decisions),
        (a, b) => [a[0] + b[0], a[1] + b[1]],
      ),
    };
  }

  private fileCoverage(file: SourceFile, counts: FileCounts, ofUncompared: FileCounts, counted: boolean): FileCoverage {
    const lines = linesOf(file, counts);
    const uncompared = linesOf(file, ofUncompared);
    const byStart = <Key extends { start: number }, Count>(map: Map<Key, Count>): [Key, Count][] =>
      [...map].sort(([a], [b]) => a.start - b.start);
    return {
      path: file.path,
      counted,
      lines: Array.from(lines, ([line, hits]) =>
        hits === 0 && uncompared.get(line) ? { line, hits, uncompared: true } : { line, hits },
      ),
      // The formats want each branch on a line that is counted, so one in a long statement is put at its start.
      branches: byStart(counts.decisions).flatMap(([decision, hits]) => {
        const line = file.lineAt((file.statementAround(decision) ?? file.definitionAround(decision) ?? decision).start);
        return lines.has(line) ? { line, kind: decision.kind, hits } : [];
      }),
      functions: byStart(counts.definitions).map(([definition, hits]) => ({
        name: qualifiedName(definition),
        line: file.lineAt(definition.start),
        hits,
      })),
      text: file.content.toString(),
    };
  }
}
