/** Which sequences are still to run. It lives in shared memory, so busy threads agree without waiting for messages. */

const NEXT = 0;
const END = 1;
const STARTED_AT = 2;
const DURATION = 3;
const THREADS = 4;
const UNLIMITED = 2n ** 62n;

export class Schedule {
  static create(seconds: number, sequences: number, threads: number): Schedule {
    const cells = new BigInt64Array(new SharedArrayBuffer(5 * BigInt64Array.BYTES_PER_ELEMENT));
    const capped = (value: number): bigint => (value < UNLIMITED ? BigInt(Math.ceil(value)) : UNLIMITED);
    cells[END] = capped(sequences);
    cells[DURATION] = capped(seconds * 1e9);
    cells[THREADS] = BigInt(threads);
    return new Schedule(cells);
  }

  constructor(readonly cells: BigInt64Array) {}

  /** The clock starts when the first thread is ready. What the later ones missed was start-up too. */
  begin(): void {
    Atomics.compareExchange(this.cells, STARTED_AT, 0n, process.hrtime.bigint());
    if (this.allows(0)) this.excuse(this.seconds);
  }

  /** Takes a thread's share of the clock off for time that it spent on start-up, such as deploying a further world. */
  excuse(seconds: number): void {
    Atomics.add(this.cells, STARTED_AT, BigInt(Math.floor(seconds * 1e9)) / Atomics.load(this.cells, THREADS));
  }

  get seconds(): number {
    return Number(this.elapsed()) / 1e9;
  }

  take(): number {
    return Number(Atomics.add(this.cells, NEXT, 1n));
  }

  allows(index: number): boolean {
    return index < Atomics.load(this.cells, END) && this.elapsed() < Atomics.load(this.cells, DURATION);
  }

  /** Stops the sequences from that index on. */
  endAt(index: number): void {
    for (let end = Atomics.load(this.cells, END); index < end; end = Atomics.load(this.cells, END)) {
      Atomics.compareExchange(this.cells, END, end, BigInt(index));
    }
  }

  private elapsed(): bigint {
    const startedAt = Atomics.load(this.cells, STARTED_AT);
    return startedAt === 0n ? 0n : process.hrtime.bigint() - startedAt;
  }
}
