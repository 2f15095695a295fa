/** Bugs that a model wrote from the specification and the contracts alone, without sight of the tester. */
import type { Bug } from '../bug.ts';
import { addedBugs } from './added.ts';
import { counterpartyBugs } from './counterparty.ts';
import { encodingBugs } from './encoding.ts';
import { environmentBugs } from './environment.ts';
import { valueBugs } from './value.ts';

export { correctVariants } from './correct.ts';

export const blindBugs: Record<string, Bug[]> = {
  'Added functions': addedBugs,
  'Special values': valueBugs,
  Encodings: encodingBugs,
  'Unusual tokens': counterpartyBugs,
  'Execution environment': environmentBugs,
};
