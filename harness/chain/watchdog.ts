/** Looks in on running bytecode at each jump destination, which every loop passes. It ends loops, and hears Ctrl-C. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { EVMError } from '@ethereumjs/evm';
import { type Budget, ORDINARY } from './budget.ts';

/** What filling a new slot costs, with the code around it. It is dear in gas, but takes no time. */
const NEW_SLOT_GAS = 30_000;
const GAS_BETWEEN_CLOCK_READINGS = 50_000;
const MILLISECONDS_BETWEEN_PAUSES = 100;

export class Watchdog {
  /** Ends the running transaction when it aborts. */
  signal: AbortSignal | undefined;
  /** The transaction is over its budget or interrupted, so every frame ends as out of gas. */
  isCuttingOff = false;
  private callsLeft = 0;
  private idleGasLeft = 0;
  private newSlotsLeft = 0;
  private budget = ORDINARY;
  private frame: object | undefined;
  private frameGas = 0;
  private untilClockReading = 0;
  private pausedAt = performance.now();

  begin(budget: Budget): void {
    this.budget = budget;
    this.callsLeft = budget.calls;
    this.idleGasLeft = budget.idleGas;
    this.newSlotsLeft = budget.newSlots ?? Infinity;
    this.frame = undefined;
    this.isCuttingOff = false;
  }

  noteCall(): void {
    const { idleGas, gasPerCall = Infinity, newSlots = Infinity } = this.budget;
    this.idleGasLeft = Math.min(idleGas, this.idleGasLeft + gasPerCall);
    this.newSlotsLeft = newSlots;
    if (--this.callsLeft < 0) this.isCuttingOff = true;
  }

  noteNewSlot(): void {
    if (--this.newSlotsLeft >= 0) this.idleGasLeft += NEW_SLOT_GAS;
  }

  /**
   * @returns whether it is time to `pause`.
   * @throws EVMError to end the frame.
   */
  noteJump(frame: object, gasLeft: number): boolean {
    const burnt = frame === this.frame && gasLeft < this.frameGas ? this.frameGas - gasLeft : 1;
    this.frame = frame;
    this.frameGas = gasLeft;
    if ((this.idleGasLeft -= burnt) < 0) this.isCuttingOff = true;
    if (this.isCuttingOff) throw new EVMError(EVMError.errorMessages.OUT_OF_GAS);
    if ((this.untilClockReading -= burnt) > 0) return false;
    this.untilClockReading = GAS_BETWEEN_CLOCK_READINGS;
    return performance.now() - this.pausedAt > MILLISECONDS_BETWEEN_PAUSES;
  }

  /** The EVM never gives way to the event loop of its own accord, so signals would go unheard. */
  async pause(): Promise<void> {
    await nextTurn();
    this.pausedAt = performance.now();
    if (this.signal?.aborted) this.isCuttingOff = true;
  }
}
