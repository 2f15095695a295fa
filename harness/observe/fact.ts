/** A fact is one query about state, as both sides answer it: a getter, a probe or an ether balance. */
import type { Deadline } from '../../model/core/messages.ts';
import type { Query } from '../../model/core/observation.ts';
import type { Answer } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import type { Chain, Inspection } from '../chain/chain.ts';
import type { Slot } from '../chain/slots.ts';
import type { Eventually } from '../eventually.ts';

export interface Reading {
  /** Two readings agree if their texts are equal. */
  readonly text: string;
  /** Nothing if the getter reverted or gave garbage. */
  readonly value: Answer;
}

export interface Fact extends Query {
  /** Such as `escrow.getEscrow(3)`. */
  name(): string;
  /** The text of the reading that the model expects. Nothing for a getter that it does not cover. */
  predict(world: World, deadline?: Deadline): string | undefined;
  /** For a probe of an extended contract: the reading's text if the model itself is probed, since it may refuse. */
  readonly rehearse?: ((world: World) => Promise<string | undefined>) | undefined;
  /** @param earlier Values to put in some slots first, to read an earlier moment. */
  read(chain: Chain, earlier?: ReadonlyMap<Slot, bigint>): Eventually<Inspection<Reading>>;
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
