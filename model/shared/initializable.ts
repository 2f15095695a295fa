/** A contract behind a proxy takes its first values from a function that can be called once. */
import type { ShapeOf } from '../core/abi-types.ts';
import type { Transaction } from '../core/transaction.ts';

export const initializableAbi = ['error InvalidInitialization()', 'error NotInitializing()'] as const;

export interface Initializable {
  /** `initialize` has run, and cannot run again. */
  initialized: boolean;
}

export const initializable = { initialized: { initial: false, shownBy: [] } };

type Tx = Pick<Transaction<ShapeOf<typeof initializableAbi, Initializable>>, 'state' | 'revert'>;

export function initializeOnce(tx: Tx): void {
  if (tx.state.initialized) tx.revert('InvalidInitialization');
  tx.state.initialized = true;
}
