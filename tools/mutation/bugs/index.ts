/** Bugs to plant in the bundled contracts, and their builds. */
import { blindBugs, correctVariants as blindVariants } from './blind/index.ts';
import { type Bug, bugNamed } from './bug.ts';
import { harmlessAdditions } from './harmless.ts';
import { ledgerBugs } from './ledger.ts';
import { mechanicalCandidates } from './mechanical/candidates.ts';
import { powerBugs } from './powers.ts';
import { reportedBugs } from './reported.ts';
import { sightedBugs, correctVariants as sightedVariants } from './sighted/index.ts';
import { subtleEscrowBugs } from './subtle-escrow.ts';
import { subtleTimelockBugs } from './subtle-timelock.ts';
import { thirdBlindBugs, thirdCorrectVariants } from './third/index.ts';
import { unseenBugs, unseenCorrectVariants } from './unseen/index.ts';

export type { Edit } from '../../solidity/edits.ts';
export type { Bug } from './bug.ts';
export { buildBugs, variantOf } from './build.ts';
export { type InvariantId, ledgerBugs } from './ledger.ts';
export { mechanicalBugs, supportingBugs } from './mechanical/sample.ts';
export { powerBugs, reportedBugs, sightedBugs };

/** The sets that were written without sight of the search, each by kind. */
export const blindSets: Record<string, Record<string, Bug[]>> = {
  Blind: blindBugs,
  'Second blind': unseenBugs,
  'Third blind': thirdBlindBugs,
};

export const everyBlindBug: Bug[] = Object.values(blindSets).flatMap((kinds) => Object.values(kinds).flat());

/** Builds that differ from the bundled one, and on which nothing must be found. */
export const correctVariants: Bug[] = [
  ...blindVariants,
  ...unseenCorrectVariants,
  ...thirdCorrectVariants,
  ...sightedVariants,
  harmlessAdditions,
];

export const subtleBugs: Bug[] = [...subtleEscrowBugs, ...subtleTimelockBugs];

/** Every bug that is not made mechanically, once each. */
export const writtenBugs: Bug[] = [
  ...new Set([
    ...reportedBugs,
    ...Object.values(ledgerBugs),
    ...subtleBugs,
    ...powerBugs,
    ...everyBlindBug,
    ...sightedBugs,
  ]),
];

/** Any bug by name. Unlike `mechanicalBugs`, it compiles nothing. */
export async function findBug(name: string): Promise<Bug> {
  return (
    [...writtenBugs, ...correctVariants].find((bug) => bug.name === name) ??
    bugNamed(await mechanicalCandidates(), name)
  );
}
