/** The planted bugs that both tools search for. Whether either finds one plays no part in choosing it. */
import { type Bug, mechanicalBugs, reportedBugs, subtleBugs } from '../mutation/bugs/index.ts';
import { equivalentBugs } from '../mutation/equivalent.ts';
import { evenSample } from './statistics.ts';

const SUBTLE = 18;
const MECHANICAL = 20;

function observable(bugs: readonly Bug[]): Bug[] {
  return bugs.filter(({ name }) => !Object.hasOwn(equivalentBugs, name));
}

/** A `count` below the size of the default set thins it evenly. One above it adds evenly from the other bugs. */
export async function chooseBugs(count?: number): Promise<Bug[]> {
  const [subtle, mechanical] = [observable(subtleBugs), observable(await mechanicalBugs())];
  const usual = [...observable(reportedBugs), ...evenSample(subtle, SUBTLE), ...evenSample(mechanical, MECHANICAL)];
  if (count === undefined) return usual;
  if (count <= usual.length) return evenSample(usual, count);
  const others = [...subtle, ...mechanical].filter((bug) => !usual.includes(bug));
  return [...usual, ...evenSample(others, count - usual.length)];
}
