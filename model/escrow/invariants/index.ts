import type { Invariant } from '../../core/invariant.ts';
import { depositInvariants } from './deposits.ts';
import { moduleInvariants } from './modules.ts';
import { claimInvariants, withdrawInvariants } from './payouts.ts';
import { booksBalance, reserveIsCovered } from './solvency.ts';
import { standardInvariants } from './standards.ts';
import { pushInvariants, sweepInvariants } from './surplus.ts';

export const escrowInvariants: readonly Invariant[] = [
  booksBalance,
  ...depositInvariants,
  ...withdrawInvariants,
  ...claimInvariants,
  ...sweepInvariants,
  ...pushInvariants,
  reserveIsCovered,
  ...moduleInvariants,
  ...standardInvariants,
];
