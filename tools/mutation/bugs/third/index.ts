/** Bugs and correct variants written by a model from the contracts and the specification, without seeing the tool. */
import type { Bug } from '../bug.ts';
import { addedBugs } from './added.ts';
import { correctVariants } from './correct.ts';
import { counterpartyBugs } from './counterparty.ts';
import { encodingBugs } from './encoding.ts';
import { environmentBugs } from './environment.ts';
import { historyBugs } from './history.ts';
import { valueBugs } from './value.ts';

export const thirdBlindBugs: Record<string, Bug[]> = {
  'Added functions': addedBugs,
  'Special values': valueBugs,
  Encodings: encodingBugs,
  Counterparties: counterpartyBugs,
  'Execution environment': environmentBugs,
  'Histories, slips and upgrades': historyBugs,
};

export const thirdCorrectVariants: Bug[] = correctVariants;
