/** How the escrow's state is seen from outside: what shows each field, and what is watched from the start. */
import type { AnswerOf } from '../core/abi-types.ts';
import type { Fields } from '../core/description.ts';
import { keyText, Mapping } from '../core/mapping.ts';
import { type FieldChange, type Observation, type Query, query, type Total } from '../core/observation.ts';
import { type Address, toBytes32, type Value, ZERO_ADDRESS, ZERO_BYTES32 } from '../core/values.ts';
import {
  type Asset,
  type AssetKey,
  assetKey,
  ERC1155,
  ERC20,
  ERC6909,
  ERC721,
  isWeird,
  trueTypes,
} from '../fixtures/assets.ts';
import { accounts, BOND_ID, constants, contracts, TEST_MODULE_TYPE } from '../names.ts';
import { initializable } from '../shared/initializable.ts';
import { ownership, powersOf, rolesNamedIn, watchedPowers } from '../shared/ownership.ts';
import { INTERFACE_IDS } from '../shared/receiver-abi.ts';
import { highTwin, twins } from '../shared/twins.ts';
import { probes } from './probes.ts';
import type { EscrowState } from './rules.ts';

declare module '../core/invariant.ts' {
  interface Observed {
    /** The escrow's hidden reserve. For an ERC-721 it is 1 if anything is reserved. */
    reserved(asset: Asset): bigint;
    /** The escrow's hidden count of a module's active escrows. */
    activeEscrows(module: Address): bigint;
    /** The sum of the amounts in all escrow records of the asset. */
    escrowed(asset: Asset): bigint;
  }

  interface ActionDetails {
    /** The bond, and every asset whose books the call may have changed. */
    readonly assets: readonly Asset[];
  }
}

const BOND: AssetKey = [ERC6909, contracts.bond, BOND_ID];
const BOND_TEXT = keyText(BOND);
const MODULE_TYPES = [TEST_MODULE_TYPE, constants.MARKETPLACE, constants.ORDERBOOK_MARKETPLACE, ZERO_BYTES32];

const record = (id: bigint): Query[] => [query('escrow.getEscrow', id), query('escrow.escrows', id)];
const books = (key: AssetKey): Query[] => [query('reserve', ...key), query('escrow.getSweepableAmount', ...key)];

/** The record after the last one is watched too, as it is where an unexpected escrow would appear. */
function counter(lastId: bigint): Query[] {
  return [query('escrow.nextEscrowId'), query('escrow.previewNextEscrowId'), query('escrow.getEscrow', lastId + 1n)];
}

/** The reserves that would move with the asset's, if its key left out the type or narrowed the id. */
function neighbours([type, token, id]: AssetKey): Query[] {
  const types = [ERC721, ERC1155, ERC6909, ...(id === 0n ? [ERC20] : [])];
  const twin = type === ERC20 ? [] : [query('reserve', type, token, highTwin(id))];
  return [...types.map((other) => query('reserve', other, token, id)), ...twin];
}

export const state: Fields<EscrowState> = {
  ...initializable,
  ...ownership,
  escrows: { initial: new Mapping(undefined), shownBy: ({ key: [id] }) => record(id) },
  lastId: { initial: 0n, shownBy: ({ after }) => counter(after.escrow.lastId) },
  moduleTypes: {
    initial: new Mapping(ZERO_BYTES32),
    shownBy: [
      'moduleTypeOf',
      ({ key: [module], before, after }) => [
        query('activeEscrows', module),
        ...[before, after].map(({ escrow }) =>
          query('escrow.isAuthorizedModule', escrow.moduleTypes.get(module), module),
        ),
      ],
    ],
  },
  assetManager: { initial: ZERO_ADDRESS, shownBy: 'assetManager' },
  reserved: {
    initial: new Mapping(0n),
    shownBy: ({ key, isNew }) => [...books(key), ...(isNew ? neighbours(key) : [])],
  },
  active: { initial: new Mapping(0n), shownBy: ({ key }) => [query('activeEscrows', ...key)] },
  locked: { initial: false, shownBy: [] },
};

/** The id whose balance in the escrow a change to a token's state affects, if any. */
function idHeld(token: string, field: string, { key, before, after }: FieldChange): Value | undefined {
  if (token !== 'erc721') return field === 'balances' && key[0] === contracts.escrow ? (key[1] ?? 0n) : undefined;
  const id = key[0] as bigint;
  return field === 'owners' && [before, after].some(({ erc721 }) => erc721.owners.get(id) === contracts.escrow)
    ? id
    : undefined;
}

/** The weird token follows any standard, and may misreport. So this is the surplus of whatever it has been escrowed as. */
function weirdSurpluses(field: string, change: FieldChange): Query[] {
  const { reserved } = change.after.escrow;
  const id = idHeld('weird', field, change) as bigint | undefined;
  let keys: AssetKey[] = [];
  if (field === 'reporting' || field === 'reportSetting') keys = reserved.entries().map(([key]) => key);
  else if (id !== undefined)
    keys = [contracts.weird, contracts.weirdAlias].flatMap((token) =>
      [ERC20, ERC721, ERC1155, ERC6909].map((type): AssetKey => [type, token, id]),
    );
  return keys
    .filter((key) => isWeird(key[1]) && reserved.has(...key))
    .map((key) => query('escrow.getSweepableAmount', ...key));
}

function share(answer: Value): ReturnType<Total['share']> {
  const [, type, token, id, amount] = answer as AnswerOf<'escrow.getEscrow'>;
  return amount === 0n ? undefined : { key: [type, token, id], amount };
}

function liveShare(answer: Value): ReturnType<Total['share']> {
  const [, , , , amount, , creator] = answer as AnswerOf<'escrow.getEscrow'>;
  return amount === 0n ? undefined : { key: [creator], amount: 1n };
}

const RECORDS = { record: 'escrow.getEscrow', last: 'escrow.nextEscrowId' };

export const observation: Observation = {
  watch: ({ escrow }, everyone) => [
    ...watchedPowers('escrow', everyone),
    query('escrow.assetManager'),
    ...counter(0n),
    ...[0n, highTwin(1n)].flatMap(record),
    ...INTERFACE_IDS.map((id) => query('escrow.supportsInterface', id)),
    ...twins(TEST_MODULE_TYPE).map((type) => query('escrow.isAuthorizedModule', type, accounts.module)),
    ...books(BOND),
    ...everyone.flatMap((account) => [
      query('escrow.moduleTypeOf', account),
      ...MODULE_TYPES.map((type) => query('escrow.isAuthorizedModule', type, account)),
    ]),
    // Any other account's count is compared from the moment that it is registered.
    ...escrow.moduleTypes.entries().map(([[module]]) => query('activeEscrows', module)),
  ],

  afterInitialLog: (log) =>
    log.event.name === 'ModuleRegistered' ? [query('escrow.moduleTypeOf', log.args[1] as Address)] : rolesNamedIn(log),

  afterOthersChange(contract, field, change) {
    const token = change.after.system.member(contract).address;
    if (isWeird(token)) return weirdSurpluses(field, change);
    const type = trueTypes.get(token);
    const id = type === undefined ? undefined : (idHeld(contract, field, change) as bigint | undefined);
    return type === undefined || id === undefined ? [] : books([type, token, type === ERC20 ? 0n : id]);
  },

  keyedBy: ({ accounts, words }) => [
    ...powersOf('escrow', accounts),
    ...words.map((id) => query('escrow.getEscrow', id)),
    ...accounts.flatMap((module) => [
      query('escrow.moduleTypeOf', module),
      ...words.map((type) => query('escrow.isAuthorizedModule', toBytes32(type), module)),
    ]),
  ],

  probes,
  probesInSolidity: 'model/escrow/probes.sol',
  totals: { escrowed: { ...RECORDS, share }, live: { ...RECORDS, share: liveShare } },
  redundant: ['escrow.escrows', 'escrow.previewNextEscrowId', 'escrow.isAuthorizedModule'],

  readings: {
    reserved(asset) {
      return this.probe('reserve', ...assetKey(asset));
    },
    activeEscrows(module) {
      return this.probe('activeEscrows', module);
    },
    escrowed(asset) {
      return this.total('escrowed', ...assetKey(asset));
    },
  },

  details({ world, touched }) {
    if (!world.escrow.initialized) return { assets: [] };
    // Most calls touch no asset's books.
    let keys: Map<string, AssetKey> | undefined;
    for (const fact of touched()) {
      const answer = fact.kind === 'escrow.getEscrow' ? fact.answer() : undefined;
      const isBooks = fact.kind === 'reserve' || fact.kind === 'escrow.getSweepableAmount';
      const key = (isBooks ? fact.args : answer && share(answer)?.key) as AssetKey | undefined;
      if (key) (keys ??= new Map([[BOND_TEXT, BOND]])).set(keyText(key), key);
    }
    return { assets: (keys ? [...keys.values()] : [BOND]).map(([type, token, id]) => ({ type, token, id })) };
  },
};
