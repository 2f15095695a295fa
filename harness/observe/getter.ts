import type { AbiFunction } from '../../model/abi/catalog.ts';
import {
  decodeAnswer,
  encodeAnswer,
  encodeCall,
  encodeRevert,
  fieldsOf,
  type Receipt,
} from '../../model/abi/coding.ts';
import type { Asset } from '../../model/assets.ts';
import { type Deadline, Frame } from '../../model/messages.ts';
import { contracts } from '../../model/names.ts';
import { catching, Revert } from '../../model/revert.ts';
import type { Answer, Hex, Value } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import { describeCalldata, describeOutcome, describeValue } from '../report/describe.ts';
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
    private readonly fn: AbiFunction,
    readonly args: readonly Value[],
    readonly asset: Asset | undefined,
  ) {
    this.kind = fn.label;
    this.calldata = encodeCall(fn, args);
    this.question = fn.contract + this.calldata;
  }

  name(): string {
    return describeCalldata(contracts[this.fn.contract], this.calldata);
  }

  predict(world: World, deadline?: Deadline): string {
    const answer = catching(() => Frame.view(world, this.fn, this.args, deadline));
    return answer instanceof Revert ? FAILED + encodeRevert(answer.error, answer.args) : encodeAnswer(this.fn, answer);
  }

  read(chain: Chain, earlier?: ReadonlyMap<Slot, bigint>): Promise<Inspection<Reading>> {
    return chain.inspect(
      async (sandbox) => new GetterReading(this.fn, await sandbox.view(contracts[this.fn.contract], this.calldata)),
      earlier,
      this.question,
    );
  }

  describe(text: string): string {
    return describeOutcome(this.fn, receiptIn(text)).replace(/^returns (?!raw|nothing)/, '');
  }

  fields(text: string): Record<string, string> | undefined {
    const { fn } = this;
    const values = new GetterReading(fn, receiptIn(text)).value;
    if (typeof values !== 'object' || encodeAnswer(fn, values) !== text) return undefined;
    return Object.fromEntries(
      fieldsOf(fn).map((output, i) => [output.name ?? `${i}`, describeValue(output, values[i] ?? [])]),
    );
  }
}
