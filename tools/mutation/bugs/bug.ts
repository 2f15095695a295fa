import type { ProtocolContract } from '../../solidity/bundled.ts';
import type { Edit } from '../../solidity/edits.ts';
import type { Variant } from '../../solidity/variants.ts';

/** A defect to plant in a bundled contract. */
export interface Bug {
  /** A unique slug, which stays the same when unrelated lines move. */
  readonly name: string;
  readonly contract: ProtocolContract;
  readonly description: string;
  readonly edits: readonly Edit[];
  /** Edits to other contracts, for a bug that takes two. */
  readonly alongside?: Variant;
  /** The public report that it is adapted from. */
  readonly source?: string;
}

export function bugNamed(bugs: readonly Bug[], name: string): Bug {
  const bug = bugs.find((candidate) => candidate.name === name);
  if (!bug) throw new Error(`No bug is named ${name}`);
  return bug;
}
