/** An even sample of the mechanical changes. Whether a bug can be found plays no part in choosing it. */
import { protocolTargets } from '../../../solidity/bundled.ts';
import { compile, type CompileOptions, tryCompile } from '../../../solidity/compile.ts';
import { editedTarget } from '../../../solidity/edits.ts';
import { type MechanicalBug, mechanicalCandidates } from './candidates.ts';
import { digest } from './operators.ts';

const SAMPLE_SIZE = 320;

/** The candidates of one kind in one function. */
interface Stratum {
  readonly untried: MechanicalBug[];
  readonly size: number;
  taken: number;
}

function stratify(candidates: readonly MechanicalBug[]): Stratum[] {
  const groups = new Map<string, MechanicalBug[]>();
  const shuffled = candidates.map((bug) => ({ bug, lot: digest(bug.name) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
  for (const { bug } of shuffled) {
    const key = `${bug.contract} ${bug.within} ${bug.kind}`;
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
export async function mechanicalBugs(options?: CompileOptions): Promise<MechanicalBug[]> {
  const candidates = await mechanicalCandidates();
  const strata = stratify(candidates);
  const originals = await compile([protocolTargets.escrow, protocolTargets.timelock]);
  const seen = new Set(originals.map(({ bytecode }) => bytecode.object));
  const chosen = new Set<MechanicalBug>();

  for (;;) {
    const draws = nextDraws(strata, SAMPLE_SIZE - chosen.size);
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
