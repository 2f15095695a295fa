/** Which facts to compare: a standing survey of the world, and those that show each change that the model predicts. */
import type { Patch } from 'immer';
import { eventsOf, functionsByLabel, known } from '../../model/abi/catalog.ts';
import { decodeLog, type RawLog } from '../../model/abi/coding.ts';
import { type Asset, ERC1155, ERC20, ERC6909, ERC721, quirkyTokens, trueTypes } from '../../model/assets.ts';
import { BOND_ID, TEST_MODULE_TYPE } from '../../model/genesis.ts';
import { addresses, constants, contractAt, contracts, deployers } from '../../model/names.ts';
import { type Address, type Bytes32, toBytes32, ZERO_BYTES32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { BUILDER } from '../chain/deploy.ts';
import type { Fact } from './fact.ts';
import type { Facts } from './facts.ts';

const { escrow } = contracts;
const everyone: readonly Address[] = Object.values(addresses);
const MODULE_TYPES = [TEST_MODULE_TYPE, constants.MARKETPLACE, constants.ORDERBOOK_MARKETPLACE, ZERO_BYTES32];
export const INTERFACE_IDS = ['0x01ffc9a7', '0x4e2312e0', '0x7bc02fa3', '0x00000000', '0xffffffff'] as const;
export const ROLE_GETTERS = [
  'timelock.DEFAULT_ADMIN_ROLE',
  'timelock.PROPOSER_ROLE',
  'timelock.EXECUTOR_ROLE',
  'timelock.CANCELLER_ROLE',
] as const;
export const ROLES = [ZERO_BYTES32, constants.PROPOSER_ROLE, constants.EXECUTOR_ROLE, constants.CANCELLER_ROLE];

/** A key that is narrowed at either end falls together with one of these, so a write to it would show there too. */
const highTwin = (key: bigint): bigint => key ^ (1n << 255n);
const twins = (word: Bytes32): Bytes32[] => [highTwin(BigInt(word)), BigInt(word) ^ 1n].map(toBytes32);

/**
 * Facts that are watched from the start, so that a write which the model does not predict still shows. They cost
 * nothing until a slot that they read is written.
 */
export function survey(facts: Facts, world: World): Fact[] {
  return [
    ...everyone.map((account) => facts.ether(account)),
    facts.getter('bond.paused'),
    ...everyone.map((holder) => facts.getter('bond.balanceOf', holder, BOND_ID)),
    ...(world.escrow.initialized ? escrowSurvey(facts, world) : []),
    ...(world.timelock.initialized ? timelockSurvey(facts, world) : []),
  ];
}

function escrowSurvey(facts: Facts, world: World): Fact[] {
  return [
    facts.getter('escrow.owner'),
    facts.getter('escrow.assetManager'),
    ...lastId(facts, 0n),
    ...[0n, highTwin(1n)].flatMap((id) => record(facts, id)),
    ...INTERFACE_IDS.map((id) => facts.getter('escrow.supportsInterface', id)),
    ...twins(TEST_MODULE_TYPE).map((type) => facts.getter('escrow.isAuthorizedModule', type, addresses.module)),
    ...books(facts, { type: ERC6909, token: contracts.bond, id: BOND_ID }),
    ...[...everyone, deployers.escrow, BUILDER].flatMap((account) => [
      facts.getter('escrow.rolesOf', account),
      facts.getter('escrow.moduleTypeOf', account),
      ...MODULE_TYPES.map((type) => facts.getter('escrow.isAuthorizedModule', type, account)),
    ]),
    // Any other account's count is compared from the moment that it is registered.
    ...world.escrow.moduleTypes.entries().map(([[module]]) => facts.activeEscrows(module)),
  ];
}

function timelockSurvey(facts: Facts, world: World): Fact[] {
  const optional = [
    ...INTERFACE_IDS.map((id) => facts.getter('timelock.supportsInterface', id)),
    ...ROLES.map((role) => facts.getter('timelock.getRoleAdmin', role)),
    ...ROLE_GETTERS.map((getter) => facts.getter(getter)),
  ];
  return [
    ...optional.filter(({ kind }) => !world.variant.lacks.includes(known(functionsByLabel, kind).signature)),
    ...ROLES.flatMap(twins).map((role) => facts.getter('timelock.hasRole', role, addresses.admin)),
    facts.getter('timelock.getMinDelay'),
    // A salt or a predecessor that is mistaken for an id is most often one of these.
    ...[0n, 1n, 2n].flatMap((id) => operation(facts, toBytes32(id))),
    ...[...everyone, deployers.timelock, BUILDER].flatMap((account) =>
      ROLES.map((role) => facts.getter('timelock.hasRole', role, account)),
    ),
  ];
}

/** What an initialization's logs say about who was given powers. That may be someone whom nothing else would ask about. */
export function namedIn(facts: Facts, logs: readonly RawLog[]): Fact[] {
  return logs.flatMap((log) => {
    const contract = contractAt(log.address);
    const event = contract && eventsOf[contract].get(log.topics[0] ?? '');
    const [first, second] = ((event && decodeLog(event, log)) ?? []) as Address[];
    if (first === undefined || second === undefined) return [];
    if (event?.label === 'escrow.RolesUpdated') return [facts.getter('escrow.rolesOf', first)];
    if (event?.label === 'escrow.ModuleRegistered') return [facts.getter('escrow.moduleTypeOf', second)];
    // A role of the build's own gives none of the powers that the model knows.
    const isKnownRole = event?.label === 'timelock.RoleGranted' && ROLES.includes(first);
    return isKnownRole ? [facts.getter('timelock.hasRole', first, second)] : [];
  });
}

/** The record after the last one is watched too, as it is where an unexpected escrow would appear. */
function lastId(facts: Facts, id: bigint): Fact[] {
  return [
    facts.getter('escrow.nextEscrowId'),
    facts.getter('escrow.previewNextEscrowId'),
    facts.getter('escrow.getEscrow', id + 1n),
  ];
}

function record(facts: Facts, id: bigint): Fact[] {
  return [facts.getter('escrow.getEscrow', id), facts.getter('escrow.escrows', id)];
}

function books(facts: Facts, asset: Asset): Fact[] {
  return [facts.reserve(asset), facts.getter('escrow.getSweepableAmount', asset.type, asset.token, asset.id)];
}

/** The reserves that would move with the asset's, if its key left out the type or narrowed the id. */
function neighbours(facts: Facts, asset: Asset): Fact[] {
  const types = [ERC721, ERC1155, ERC6909, ...(asset.id === 0n ? [ERC20] : [])];
  const twin = asset.type === ERC20 ? [] : [{ ...asset, id: highTwin(asset.id) }];
  return [...types.map((type) => ({ ...asset, type })), ...twin].map((neighbour) => facts.reserve(neighbour));
}

function operation(facts: Facts, id: Bytes32): Fact[] {
  return [
    facts.getter('timelock.getTimestamp', id),
    facts.getter('timelock.getOperationState', id),
    facts.getter('timelock.isOperation', id),
    facts.getter('timelock.isOperationPending', id),
    facts.getter('timelock.isOperationReady', id),
    facts.getter('timelock.isOperationDone', id),
  ];
}

/** The facts through which one change to the model's state can be seen. Some state has no getter, and gives none. */
export function showing(facts: Facts, { op, path }: Patch, before: World, after: World): Fact[] {
  const [part, table, entry] = path as string[];
  const keys = entry?.split('/') ?? [];
  const address = (i: number): Address => keys[i] as Address;
  const number = (i: number): bigint => BigInt(keys[i] ?? 0);
  const surplus = (token: Address, id: bigint): Fact[] =>
    after.escrow.initialized ? books(facts, { type: trueTypes.get(token) ?? 0n, token, id }) : [];
  const surplusIfEscrow = (token: Address, id: bigint): Fact[] => (address(0) === escrow ? surplus(token, id) : []);

  if (part === 'ether') return [facts.ether(table as Address)];
  if (part === 'quirky') return showingQuirky(facts, path as string[], surplus);
  switch (`${part}.${table}`) {
    case 'escrow.initialized':
      return escrowSurvey(facts, after);
    case 'escrow.owner':
      return [facts.getter('escrow.owner')];
    case 'escrow.assetManager':
      return [facts.getter('escrow.assetManager')];
    case 'escrow.roles':
      return [facts.getter('escrow.rolesOf', address(0))];
    case 'escrow.lastId':
      return lastId(facts, after.escrow.lastId);
    case 'escrow.escrows':
      return record(facts, number(0));
    case 'escrow.reserved': {
      const asset = { type: number(0), token: address(1), id: number(2) };
      return [...books(facts, asset), ...(op === 'add' ? neighbours(facts, asset) : [])];
    }
    case 'escrow.active':
      return [facts.activeEscrows(address(0))];
    case 'escrow.moduleTypes':
      return [
        facts.getter('escrow.moduleTypeOf', address(0)),
        facts.activeEscrows(address(0)),
        ...[before, after].map((world) =>
          facts.getter('escrow.isAuthorizedModule', world.escrow.moduleTypes.get(address(0)), address(0)),
        ),
      ];
    case 'timelock.initialized':
      return timelockSurvey(facts, after);
    case 'timelock.minDelay':
      return [facts.getter('timelock.getMinDelay')];
    case 'timelock.roles':
      return [facts.getter('timelock.hasRole', address(0), address(1))];
    case 'timelock.timestamps':
      return [
        ...operation(facts, address(0)),
        ...(op === 'add' ? twins(address(0)) : []).map((id) => facts.getter('timelock.getTimestamp', id)),
      ];
    case 'assets.listings':
      return [0n, 1n].map((id) => facts.getter('assets.validateAsset', address(0), id, 1n));
    case 'assets.allowedIds':
      return [facts.getter('assets.validateAsset', address(0), number(1), 1n)];
    case 'bond.paused':
      return [facts.getter('bond.paused')];
    case 'bond.pausedIds':
      return [facts.getter('bond.isTokenPaused', number(0))];
    case 'bond.balances':
      return [facts.getter('bond.balanceOf', address(0), number(1)), ...surplusIfEscrow(contracts.bond, number(1))];
    case 'bond.frozen':
      return [facts.getter('bond.frozenBalanceOf', address(0), number(1))];
    case 'bond.allowances':
      return [facts.getter('bond.allowance', address(0), address(1), number(2))];
    case 'bond.operators':
      return [facts.getter('bond.isOperator', address(0), address(1))];
    case 'erc20.balances':
      return [facts.getter('erc20.balanceOf', address(0)), ...surplusIfEscrow(contracts.erc20, 0n)];
    case 'erc20.allowances':
      return [facts.getter('erc20.allowance', address(0), address(1))];
    case 'erc721.owners': {
      const involvesEscrow = [before, after].some((world) => world.erc721.owners.get(number(0)) === escrow);
      return [
        facts.getter('erc721.ownerOf', number(0)),
        ...(involvesEscrow ? surplus(contracts.erc721, number(0)) : []),
      ];
    }
    case 'erc721.balances':
      return [facts.getter('erc721.balanceOf', address(0))];
    case 'erc721.operators':
      return [facts.getter('erc721.isApprovedForAll', address(0), address(1))];
    case 'erc1155.balances':
      return [
        facts.getter('erc1155.balanceOf', address(0), number(1)),
        ...surplusIfEscrow(contracts.erc1155, number(1)),
      ];
    case 'erc1155.operators':
      return [facts.getter('erc1155.isApprovedForAll', address(0), address(1))];
    default:
      return [];
  }
}

function showingQuirky(
  facts: Facts,
  [, address, table, entry]: string[],
  surplus: (token: Address, id: bigint) => Fact[],
): Fact[] {
  const token = address as Address;
  const name = quirkyTokens.find((quirky) => quirky === contractAt(token));
  if (name === undefined || table !== 'balances') return [];
  const [holder, text] = entry?.split('/') as [Address, string];
  const id = trueTypes.get(token) === ERC20 ? 0n : BigInt(text);
  const books = holder === escrow ? surplus(token, id) : [];
  if (name === 'quirky20') return [facts.getter('quirky20.balanceOf', holder), ...books];
  if (name === 'quirky721') return [facts.getter('quirky721.ownerOf', id), ...books];
  return [facts.getter(`${name}.balanceOf`, holder, id), ...books];
}
