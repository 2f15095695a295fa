/** How the bond's state is seen from outside. */
import type { Fields } from '../core/description.ts';
import { Mapping } from '../core/mapping.ts';
import { type Observation, query } from '../core/observation.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';
import { BOND_ID, contracts } from '../names.ts';
import { initializable } from '../shared/initializable.ts';
import { ownership, powersOf, rolesNamedIn, watchedPowers } from '../shared/ownership.ts';
import { Checkpoints } from './checkpoints.ts';
import type { BondState } from './rules.ts';

declare module '../core/invariant.ts' {
  interface ActionDetails {
    /** Whether `protectAddress` was seen to protect the account. It stands in for a getter that a build may lack. */
    wasProtected(account: Address): boolean;
  }
}

const noteOf = (account: unknown): string => `protected ${String(account)}`;

export const state: Fields<BondState> = {
  ...initializable,
  ...ownership,
  issuer: { initial: ZERO_ADDRESS, shownBy: 'bondRegistry' },
  registry: { initial: contracts.registry, shownBy: 'entityRegistry' },
  protected: { initial: new Mapping(false), shownBy: 'isAddressProtected' },
  paused: { initial: false, shownBy: 'paused' },
  pausedIds: { initial: new Mapping(false), shownBy: 'isTokenPaused' },
  balances: { initial: new Mapping(0n), shownBy: 'balanceOf' },
  frozen: { initial: new Mapping(0n), shownBy: 'frozenBalanceOf' },
  supply: { initial: new Mapping(0n), shownBy: 'totalSupply' },
  allowances: { initial: new Mapping(0n), shownBy: 'allowance' },
  operators: { initial: new Mapping(false), shownBy: 'isOperator' },
  // A watched getter of the past would be read again at every wait, so flows ask for these in steps instead.
  pastBalances: { initial: new Mapping(new Checkpoints()), shownBy: [] },
  pastFrozen: { initial: new Mapping(new Checkpoints()), shownBy: [] },
  pastSupply: { initial: new Mapping(new Checkpoints()), shownBy: [] },
};

export const observation: Observation = {
  watch: ({ system }, everyone) => [
    ...watchedPowers('bond', everyone),
    query('bond.paused'),
    query('bond.bondRegistry'),
    query('bond.entityRegistry'),
    ...[contracts.escrow, contracts.registry].map((custody) => query('bond.isAddressProtected', custody)),
    ...Array.from(system.addresses.values(), (holder) => query('bond.balanceOf', holder, BOND_ID)),
  ],

  afterInitialLog: (log) =>
    log.event.name === 'ProtectedAddressSet'
      ? [query('bond.isAddressProtected', log.args[0] as Address)]
      : rolesNamedIn(log),

  keyedBy: ({ accounts, words }) => [
    ...powersOf('bond', accounts),
    ...words.map((id) => query('bond.isTokenPaused', id)),
    ...accounts.flatMap((holder) => [
      query('bond.isAddressProtected', holder),
      ...accounts.map((operator) => query('bond.isOperator', holder, operator)),
      ...words.flatMap((id) => [
        query('bond.balanceOf', holder, id),
        query('bond.frozenBalanceOf', holder, id),
        ...accounts.map((spender) => query('bond.allowance', holder, spender, id)),
      ]),
    ]),
  ],

  details: ({ notes }) => ({ wasProtected: (account) => notes.has(noteOf(account)) }),

  remember({ ok, lasts, fn, args }, notes) {
    if (ok && lasts && fn?.label === 'bond.protectAddress') notes.set(noteOf(args[0]), true);
  },
};
