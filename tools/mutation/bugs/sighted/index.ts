/** Bugs of the blind set's kinds, written with sight of the search in order to find its gaps. */
import type { Bug } from '../bug.ts';
import { addedBugs } from './added.ts';
import { modelledBugs } from './modelled.ts';

export { correctVariants } from './correct.ts';

export const sightedBugs: Bug[] = [...addedBugs, ...modelledBugs];
