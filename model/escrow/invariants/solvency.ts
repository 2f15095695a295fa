/** What holds after every successful call. */
import { type Action, invariant } from '../../core/invariant.ts';
import type { Asset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { balance, isWellBehaved, sweepable } from './readings.ts';

const when = 'any call succeeds; for the bond and each well-behaved asset that the step touched';

const solvent = ({ assets }: Action<unknown>): Asset[] => assets.filter(isWellBehaved);
const applies = (action: Action<unknown>): boolean => action.ok && solvent(action).length > 0;

export const booksBalance = invariant({
  id: 'ESCR-01',
  claim: "The escrow's balance equals the sum of its records plus the sweepable amount.",
  when,
  applies,
  holds: (action) =>
    solvent(action).every((asset) => {
      const { after } = action;
      return balance(after, asset, contracts.escrow) === after.escrowed(asset) + sweepable(after, asset);
    }),
});

export const reserveIsCovered = invariant({
  id: 'ESCR-60',
  claim: "The escrow's balance covers the true reserve.",
  when,
  applies,
  holds: (action) =>
    solvent(action).every((asset) => balance(action.after, asset, contracts.escrow) >= action.after.reserved(asset)),
});
