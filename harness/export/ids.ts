/** Constants, such as `op1`, in place of the ids that a test's steps are about. */
import { Nicknames } from '../report/nicknames.ts';
import type { Identifiers } from './identifiers.ts';
import type { Part } from './parts.ts';
import type { Replayed } from './replayed.ts';

const WORD = /\b0x[\da-f]{64}\b/g;
/** A word, or a string. A string is data that must stay as it is, unless it is the name of a getter's answer. */
const TOKEN = /(\b(?:expectView|expectCount|changedThen|passOver)\()?"(?:[^"\\]|\\.)*"|\b0x[\da-f]{64}\b/g;

/** @param lines All that is written for this trace alone. */
export function nameIds(
  lines: readonly string[],
  shared: readonly Part[],
  { trace, target, results }: Replayed,
  identifiers: Identifiers,
): { declarations: string[]; named: (lines: readonly string[]) => string[] } {
  const nicknames = new Nicknames();
  for (const [i, step] of trace.steps.entries())
    nicknames.learn(results[i]?.before.system ?? target.upgraded, step, results[i]?.execution);
  nicknames.applyTo(lines);
  // The shared parts know an answer by its name, so an id that they mention keeps its digits.
  const inShared = new Set(shared.flatMap((part) => part.lines.flatMap((line) => line.match(WORD) ?? [])));
  const names = new Map(
    Object.entries(nicknames.legend).flatMap(([name, id]) => (inShared.has(id) ? [] : [[id, identifiers.claim(name)]])),
  );
  const rename = (token: string, assertion: string | undefined): string =>
    token.startsWith('"') && !assertion ? token : token.replace(WORD, (id) => names.get(id) ?? id);
  return {
    declarations: Array.from(names, ([id, name]) => `bytes32 internal constant ${name} = ${id};`),
    named: (some) => some.map((line) => line.replace(TOKEN, rename)),
  };
}
