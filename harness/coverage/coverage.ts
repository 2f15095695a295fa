/** Which lines and branches of the contracts ran in compared calls, as plain JSON data. */

export interface Ratio {
  readonly reached: number;
  readonly total: number;
}

export interface LineCoverage {
  readonly line: number;
  readonly hits: number;
  /** Present if only calls that were not compared ran it. */
  readonly uncompared?: true;
}

export interface BranchCoverage {
  readonly line: number;
  readonly kind: 'if' | 'ternary' | 'require' | 'try';
  /** How often the condition held or the call succeeded, and how often not. Each of the two is a branch. */
  readonly hits: readonly [number, number];
}

export interface FileCoverage {
  /** From the project's root. */
  readonly path: string;
  /** False for a dependency's file, which is left out of the totals. */
  readonly counted: boolean;
  /** Each line on which a function or a statement begins. */
  readonly lines: readonly LineCoverage[];
  readonly branches: readonly BranchCoverage[];
  readonly functions: readonly { readonly name: string; readonly line: number; readonly hits: number }[];
  /** The source, as it was compiled. */
  readonly text: string;
}

export interface Totals {
  readonly lines: Ratio;
  readonly branches: Ratio;
  readonly functions: Ratio;
}

export interface Coverage extends Totals {
  readonly files: readonly FileCoverage[];
  /** The names of the tested contracts that have no source maps or sources, and so are in none of the figures. */
  readonly unmeasured: readonly string[];
  /** A contract was compiled via IR, which leaves some lines and branches no code of their own. */
  readonly viaIR: boolean;
}

const ratioOf = (hits: readonly number[]): Ratio => ({
  reached: hits.filter((times) => times > 0).length,
  total: hits.length,
});

export function totalsOf(files: readonly FileCoverage[]): Totals {
  const of = (part: keyof Totals): Ratio => ratioOf(files.flatMap((file) => file[part].flatMap(({ hits }) => hits)));
  return { lines: of('lines'), branches: of('branches'), functions: of('functions') };
}

export const countedFiles = (coverage: Coverage | undefined): FileCoverage[] =>
  coverage?.files.filter(({ counted }) => counted) ?? [];

export const branchesOn = ({ branches }: FileCoverage, line: number): Ratio =>
  ratioOf(branches.filter((branch) => branch.line === line).flatMap(({ hits }) => hits));
