/** The whole state of the model: every contract's storage, the ether balances and the clock. */
import { freeze } from 'immer';
import { Mapping } from './mapping.ts';
import type { Member } from './member.ts';
import type { System } from './system.ts';
import type { Address } from './values.ts';

/** Each contract's state is under its name. Its folder declares that field. */
export interface World {
  /** The rules that the world follows. */
  readonly system: System;
  timestamp: bigint;
  blockNumber: bigint;
  chainId: bigint;
  /** The addresses that a step has put a copy of the system's movable token at. */
  tokenCopies: Mapping<[address: Address], boolean>;
  /** Wei, per address. */
  ether: Mapping<[account: Address], bigint>;
}

export const START_TIME = 1_700_000_000n;
export const START_CHAIN_ID = 1n;
/** Checkpoints keep a block number in 48 bits, as ERC-6372 has it. */
export const LAST_BLOCK = 2n ** 48n - 1n;
export const ETHER_PER_ACCOUNT = 10n ** 21n;

export function stateOf(world: World, { name }: Member): Record<string, unknown> {
  return (world as unknown as Record<string, Record<string, unknown>>)[name] as Record<string, unknown>;
}

/** The contract whose code is at the address, if any is. */
export function codeAt(world: World, address: Address, system = world.system): Member | undefined {
  return (
    system.at(address) ??
    (world.tokenCopies.get(address) ? system.members.get(system.definition.movableToken ?? '') : undefined)
  );
}

/** Whether what the contract does is specified yet. */
export function isReady(world: World, member: Member): boolean {
  return !member.traits.awaitsInitializer || stateOf(world, member).initialized === true;
}

/** The same state under other rules. Fields that only those have get their initial values. */
export function withSystem(world: World, system: System): World {
  const states = Array.from(system.members.values(), (member) => {
    const fields = Array.from(member.model.fields, ([name, { initial }]) => [name, initial]);
    return [member.name, { ...Object.fromEntries(fields), ...stateOf(world, member) }];
  });
  return Object.freeze({ ...world, ...freeze(Object.fromEntries(states), true), system }) as World;
}

/** Funded accounts, and contracts whose storage is all zeros. */
export function blankWorld(system: System): World {
  const ether: World['ether'] = new Mapping(0n);
  for (const account of system.people) ether.set(account, ETHER_PER_ACCOUNT);
  return withSystem(
    {
      timestamp: START_TIME,
      blockNumber: 1n,
      chainId: START_CHAIN_ID,
      tokenCopies: freeze(new Mapping(false)),
      ether: freeze(ether),
    } as World,
    system,
  );
}
