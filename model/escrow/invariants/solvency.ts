/** What holds after every successful call. Only a seizure of bonds from an unprotected escrow is an excuse. */
import { type Action, anyInner, growth, type InnerCall, invariant, type Observed } from '../../core/invariant.ts';
import { MAX_UINT } from '../../core/values.ts';
import type { Asset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { balance, isProtected, isWellBehaved, sweepable } from './readings.ts';

const { bond, escrow } = contracts;

const when = 'any call succeeds; for the bond and each well-behaved asset that the step touched';
const EXCUSE = 'It may fall short only by bonds that were burned or force-transferred while it was unprotected.';
const SEIZURES = ['bond.burn', 'bond.burnBatch', 'bond.forcedTransfer', 'bond.batchForcedTransfer'];

const solvent = ({ assets }: Action<unknown>): Asset[] => assets.filter(isWellBehaved);
const applies = (action: Action<unknown>): boolean => action.ok && solvent(action).length > 0;
const isSeizure = ({ fn, error }: InnerCall): boolean => error === undefined && SEIZURES.includes(fn?.label ?? '');
/** The bond's own guarantees say who may seize by a function that the model does not know. */
const isAddedToBond = ({ to, fn, error }: InnerCall): boolean =>
  to === bond && error === undefined && fn?.status !== 'modelled';

/** The most that the action may rightly take from the escrow. A relayed seizure is an action too, and is judged then. */
function seized(action: Action, { id }: Asset): bigint {
  if (isProtected(action, escrow)) return 0n;
  if (isAddedToBond(action) || anyInner(action, isAddedToBond)) return MAX_UINT;
  if (!isSeizure(action)) return anyInner(action, isSeizure) ? MAX_UINT : 0n;
  // All four take the holders first, and end in the id and the amounts.
  const [holders, amounts] = [action.args.slice(0, 1).flat(), action.args.slice(-1).flat() as bigint[]];
  if (action.args.at(-2) !== id) return 0n;
  return amounts.reduce((sum, amount, i) => (holders[i] === escrow ? sum + amount : sum), 0n);
}

/** The escrow holds what it owes, or else lacks no more than it did before, plus what the action seized. */
function covers(action: Action, asset: Asset, owed: (state: Observed) => bigint): boolean {
  const shortfall = (state: Observed): bigint => {
    const lacking = owed(state) - balance(state, asset, escrow);
    return lacking > 0n ? lacking : 0n;
  };
  return shortfall(action.after) === 0n || (asset.token === bond && growth(action, shortfall) <= seized(action, asset));
}

export const booksBalance = invariant({
  id: 'ESCR-01',
  claim: `The escrow's balance equals the sum of its records plus the sweepable amount. ${EXCUSE}`,
  when,
  applies,
  holds: (action) =>
    solvent(action).every((asset) => {
      const { after } = action;
      const excess = balance(after, asset, escrow) - after.escrowed(asset);
      return (
        sweepable(after, asset) === (excess > 0n ? excess : 0n) &&
        covers(action, asset, (state) => state.escrowed(asset))
      );
    }),
});

export const reserveIsCovered = invariant({
  id: 'ESCR-60',
  claim: `The escrow's balance covers the true reserve. ${EXCUSE}`,
  when,
  applies,
  holds: (action) => solvent(action).every((asset) => covers(action, asset, (state) => state.reserved(asset))),
});
