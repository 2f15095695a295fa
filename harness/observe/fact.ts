/** A fact is one question about state that both sides can answer: a getter, a hidden counter or an ether balance. */
import type { Asset } from '../../model/assets.ts';
import type { Deadline } from '../../model/messages.ts';
import type { Answer, Value } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';

export interface Reading {
  /** Two readings agree if their texts are equal. */
  readonly text: string;
  /** Nothing if the getter reverted or gave garbage. */
  readonly value: Answer;
}

/** A fact as plain data. */
export interface Question {
  /** A getter, such as `escrow.getEscrow`, or `reserve`, `activeEscrows` or `ether`. */
  readonly kind: string;
  readonly args: readonly Value[];
}

export interface Fact extends Question {
  /** The asset whose books it belongs to. */
  readonly asset?: Asset | undefined;
  /** Such as `escrow.getEscrow(3)`. */
  name(): string;
  /** The text of the reading that the model expects. */
  predict(world: World, deadline?: Deadline): string;
  /** @param earlier Values to put in some slots first, to read an earlier moment. */
  read(chain: Chain, earlier?: ReadonlyMap<Slot, bigint>): Promise<Inspection<Reading>>;
  /** A reading's text, for people. */
  describe(text: string): string;
  /** The same field by field, if the reading is a well-formed record. */
  fields?(text: string): Record<string, string> | undefined;
}

/** The fields in which some of the readings differ, each with every reading's value. */
export function contrast(fact: Fact, texts: readonly string[]): { field: string; values: string[] }[] {
  const records = texts.map((text) => fact.fields?.(text));
  const rows = records.includes(undefined)
    ? [{ field: fact.name(), values: texts.map((text) => fact.describe(text)) }]
    : Object.keys(records[0] ?? {}).map((name) => ({
        field: `${fact.name()}.${name}`,
        values: records.map((record) => record?.[name] ?? ''),
      }));
  return rows.filter(({ values }) => new Set(values).size > 1);
}
