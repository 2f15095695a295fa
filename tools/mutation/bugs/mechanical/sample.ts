/** An even sample of the mechanical changes. Whether a bug can be found plays no part in choosing it. */
import { protocolTargets } from '../../../solidity/bundled.ts';
import { compile, type CompileOptions, tryCompile } from '../../../solidity/compile.ts';
import { editedTarget } from '../../../solidity/edits.ts';
import { type MechanicalBug, mechanicalCandidates, SUBJECT_FILES, SUPPORTING_FILES } from './candidates.ts';
import { digest } from './operators.ts';

const SAMPLE_SIZE = 320;

/** Candidates that are alike. */
interface Stratum {
  readonly untried: MechanicalBug[];
  readonly size: number;
  taken: number;
}

function stratify(candidates: readonly MechanicalBug[], keyOf: (bug: MechanicalBug) => string): Stratum[] {
  const groups = new Map<string, MechanicalBug[]>();
  const shuffled = candidates.map((bug) => ({ bug, lot: digest(bug.name) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
  for (const { bug } of shuffled) {
    const key = keyOf(bug);
    groups.set(key, [...(groups.get(key) ?? []), bug]);
  }
  return [...groups.values()].map((untried) => ({ untried, size: untried.length, taken: 0 }));
}

/** Every stratum gives one bug first. Larger ones then give more, though less than in proportion. */
function nextDraws(strata: readonly Stratum[], count: number): { stratum: Stratum; bug: MechanicalBug }[] {
  return strata
    .flatMap((stratum) =>
      stratum.untried.map((bug, index) => ({ stratum, bug, turn: (stratum.taken + index) / Math.sqrt(stratum.size) })),
    )
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count);
}

/**
 * Mechanical bugs that compile, each to bytecode of its own, in source order. Finding that out means compiling them
 * all, which takes minutes on a cold cache.
 */
async function sampleOf(
  candidates: readonly MechanicalBug[],
  strata: readonly Stratum[],
  size: number,
  options?: CompileOptions,
): Promise<MechanicalBug[]> {
  const originals = await compile(Object.values(protocolTargets));
  const seen = new Set(originals.map(({ bytecode }) => bytecode.object));
  const chosen = new Set<MechanicalBug>();

  for (;;) {
    const draws = nextDraws(strata, size - chosen.size);
    if (draws.length === 0) return candidates.filter((bug) => chosen.has(bug));
    const results = await tryCompile(
      draws.map(({ bug }) => editedTarget(bug.contract, bug.edits)),
      options,
    );
    draws.forEach(({ stratum, bug }, index) => {
      stratum.untried.shift();
      const result = results[index];
      if (!result || 'errors' in result || seen.has(result.bytecode.object)) return;
      seen.add(result.bytecode.object);
      chosen.add(bug);
      stratum.taken += 1;
    });
  }
}

/** In the escrow and the timelock: each kind of change in each function. */
export async function mechanicalBugs(options?: CompileOptions): Promise<MechanicalBug[]> {
  const candidates = await mechanicalCandidates(SUBJECT_FILES);
  const strata = stratify(candidates, ({ contract, within, kind }) => `${contract} ${within} ${kind}`);
  return sampleOf(candidates, strata, SAMPLE_SIZE, options);
}

/** In the asset manager, the bond and the list forms of the role functions: one in each function. */
export async function supportingBugs(options?: CompileOptions): Promise<MechanicalBug[]> {
  const candidates = await mechanicalCandidates(SUPPORTING_FILES);
  const strata = stratify(candidates, ({ edits, position }) => `${edits[0]?.file} ${position}`);
  return sampleOf(candidates, strata, strata.length, options);
}
