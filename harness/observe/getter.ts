import type { AbiFunction } from '../../model/core/abi.ts';
import { decodeAnswer, encodeAnswer, encodeCall, fieldsOf, type Receipt } from '../../model/core/coding.ts';
import { type Deadline, Frame } from '../../model/core/messages.ts';
import { NotModelled, Revert } from '../../model/core/revert.ts';
import type { System } from '../../model/core/system.ts';
import type { Answer, Hex, Value } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import type { Eventually } from '../eventually.ts';
import { describeCalldata, describeOutcome, describeValue } from '../trace/describe.ts';
import type { Fact, Reading } from './fact.ts';

/** A reading's text is the return data alone, or the revert data and the reason for a halt behind this mark. */
const FAILED = '!';

class GetterReading implements Reading {
  readonly text: string;
  private decoded: Answer;

  constructor(
    private readonly fn: AbiFunction,
    private readonly receipt: Receipt,
  ) {
    this.text = receipt.ok ? receipt.data : [receipt.halt ?? '', receipt.data].join(FAILED);
  }

  get value(): Answer {
    return this.receipt.ok ? (this.decoded ??= decodeAnswer(this.fn, this.receipt.data)) : undefined;
  }
}

/** The receipt that a getter's reading stands for. */
export function receiptIn(text: string): Receipt {
  const [first = '', data] = text.split(FAILED);
  return { ok: data === undefined, data: (data ?? first) as Hex, logs: [], halt: (data && first) || undefined };
}

/** What a view function answers. */
export class Getter implements Fact {
  readonly kind: string;
  private readonly calldata: Hex;
  private readonly question: string;

  constructor(
    private readonly system: System,
    private readonly fn: AbiFunction,
    readonly args: readonly Value[],
  ) {
    this.kind = fn.label;
    this.calldata = encodeCall(fn, args);
    this.question = fn.contract + this.calldata;
  }

  name(): string {
    return describeCalldata(this.system, this.fn.address, this.calldata);
  }

  predict(world: World, deadline?: Deadline): string | undefined {
    const fn = world.system === this.system ? this.fn : world.system.functions.get(this.kind);
    if (fn?.status !== 'modelled') return undefined;
    try {
      return encodeAnswer(fn, Frame.view(world, fn, this.args, deadline));
    } catch (thrown) {
      if (thrown instanceof Revert) return FAILED + thrown.data;
      if (thrown instanceof NotModelled) return undefined;
      throw thrown;
    }
  }

  read(chain: Chain, earlier?: ReadonlyMap<Slot, bigint>): Eventually<Inspection<Reading>> {
    const { fn } = this;
    return chain.view(fn.address, this.calldata, (receipt) => new GetterReading(fn, receipt), earlier, this.question);
  }

  describe(text: string): string {
    return describeOutcome(this.system, this.fn, receiptIn(text)).replace(/^returns (?!raw|nothing)/, '');
  }

  fields(text: string): Record<string, string> | undefined {
    const { fn } = this;
    const values = new GetterReading(fn, receiptIn(text)).value;
    if (typeof values !== 'object' || fieldsOf(fn).length < 2 || encodeAnswer(fn, values) !== text) return undefined;
    return Object.fromEntries(
      fieldsOf(fn).map((output, i) => [output.name ?? `${i}`, describeValue(this.system, output, values[i] ?? [])]),
    );
  }
}
