/** How much a transaction may do: at least what a real chain allows, and more for a batch that no block could hold. */

export interface Budget {
  /** For execution, on top of the transaction's intrinsic gas. */
  readonly gas: number;
  /** The gas that may be burnt between one state-changing call and the next, apart from filling new storage. */
  readonly idleGas: number;
  /** How much of that each such call earns back, so that a batch cannot burn it all at every call. By default, all. */
  readonly gasPerCall?: number;
  /** The new slots between one such call and the next that do not count as burnt gas. By default, all. */
  readonly newSlots?: number;
  /** State-changing calls. */
  readonly calls: number;
}

/** The most gas that a transaction can have on Ethereum (EIP-7825). */
const TRANSACTION_GAS = 2 ** 24;

/** A transaction or a getter of ordinary size. It ends by running out of gas, just as on a real chain. */
export const ORDINARY: Budget = { gas: TRANSACTION_GAS, idleGas: Infinity, calls: Infinity };

/** A constructor may fill a great deal of storage, and code of any size must be paid for. */
export const CREATION: Budget = { gas: 2 ** 30, idleGas: 4 * TRANSACTION_GAS, calls: 10_000 };

/**
 * The gas is many times what correct code needs, so a loop would take minutes to use it up. The other limits end it.
 * @param bytes The data that it must handle.
 * @param calls How many calls it should make.
 */
export function budgetFor(bytes: number, calls: number): Budget {
  const memory = Math.ceil((bytes / 32) ** 2 / 32);
  const gas = 300_000 * calls + 2000 * bytes + memory;
  if (gas <= TRANSACTION_GAS) return ORDINARY;
  return {
    gas,
    idleGas: TRANSACTION_GAS + 128 * bytes + memory,
    gasPerCall: gas / Math.max(calls, 1),
    newSlots: bytes / 32,
    calls: 1000 + 2 * calls,
  };
}
