/**
 * The test of a call that the model has no rule for, and that breaks a guarantee. Nothing says what it should do
 * instead, so the test fails for as long as it succeeds and changes the facts that it changes on the faulty build.
 */
import type { Query } from '../../model/core/observation.ts';
import { type Call, isCall, isScheduledUpgrade } from '../../model/core/steps.ts';
import type { World } from '../../model/core/world.ts';
import { upgradeCall } from '../deploy/beacons.ts';
import type { Implementation } from '../deploy/deployer.ts';
import type { Session } from '../lockstep/session.ts';
import { contrast, type Fact } from '../observe/fact.ts';
import { describeStep } from '../trace/describe.ts';
import type { Taken } from './replayed.ts';
import { type Routine, routine } from './routine.ts';
import type { Sending, Sent } from './sending.ts';
import { block, comment, stringLiteral } from './text.ts';
import { byTransaction, type PlacedStep, replacesCode, type Transaction } from './transactions.ts';

export interface Change {
  readonly fact: Fact;
  /** For people. */
  readonly description: string;
}

const resultOf = ({ result }: PlacedStep): Taken => result as Taken;

/**
 * The facts that differ from the model's after the failing call: of the watched ones, and those that the run looked at.
 * @param session Where the replay ended, with the calls that have no rule taken back.
 */
export async function changesIn(
  steps: readonly PlacedStep[],
  { chain, facts }: Session,
  watched: readonly Query[],
): Promise<Change[]> {
  const results = steps.filter(({ excursion }) => excursion !== undefined).map(resultOf);
  const last = results.at(-1) as Taken;
  // Once code is replaced, no getter can be trusted.
  if (replacesCode(last)) return [];
  const changes: Change[] = [];
  async function read(): Promise<void> {
    await chain.redo(results.flatMap(({ execution }) => execution?.writes ?? []));
    for (const fact of new Set([...facts.all(watched), ...results.flatMap(({ state }) => [...state.compared])])) {
      const was = fact.predict(last.before);
      const now = last.state.compared.has(fact) ? last.state.actual(fact) : (await fact.read(chain)).answer.text;
      if (was === undefined || was === now) continue;
      const rows = contrast(fact, [was, now]).map(({ field, values }) =>
        `${field.slice(fact.name().length + 1)} ${values.join(' to ')}`.trim(),
      );
      changes.push({ fact, description: rows.join(', ') });
    }
  }
  await chain.attempt(read, () => false);
  return changes;
}

export function breachRoutine(
  steps: readonly PlacedStep[],
  broken: readonly string[],
  changes: readonly Change[],
  sending: Sending,
  upgrades: readonly Implementation[],
): Routine {
  function sent(placed: PlacedStep): Sent {
    const [{ written, fails }, { before, prediction }] = [placed, resultOf(placed)];
    const step = isScheduledUpgrade(written) ? upgradeCall(written, before, upgrades) : (written as Call);
    return { step, before, prediction, isExact: fails && changes.length === 0 };
  }

  function take(group: readonly PlacedStep[]): string[] {
    const first = group[0] as PlacedStep;
    const { written } = first;
    const { before, prediction } = resultOf(first);
    const comments = group.map((one) => comment(describeStep(before.system, one.written)));
    if ('wait' in written) return [...comments, ...sending.wait(written, prediction?.world as World)];
    const { origin } = first.transaction as Transaction;
    const unlessRefused = (result: string): string[] => (group.at(-1)?.fails ? [`if (!${result}.ok) return;`] : []);
    if (group.length > 1) {
      const lines = [...sending.together(origin, group.map(sent)), ...unlessRefused(`results[${group.length - 1}]`)];
      return [...comments, ...block('', lines)];
    }
    const call = sending.alone(origin, sent(first));
    return [...comments, ...(first.fails ? unlessRefused(call) : [`${call};`])];
  }

  const { number, written } = steps.at(-1) as PlacedStep;
  const [stage, ids] = [`step ${number}, ${isCall(written) ? written.call : 'upgrade'}`, broken.join(', ')];
  const comments = [
    `The model has no rule for step ${number}, which breaks ${ids} on the build that it was exported from.`,
    changes.length === 0
      ? 'No getter shows that, so the call must revert.'
      : 'The call must revert, or no longer make just these changes.',
  ];
  const judgement =
    changes.length === 0
      ? [`fail(${stringLiteral(`the call succeeds, as it did when it broke ${ids}`)});`]
      : [
          ...changes.map(
            ({ fact, description }) => `changedThen(${stringLiteral(fact.name())}); ${comment(description)}`,
          ),
          `expectOtherChanges(${stringLiteral(ids)}, finalState);`,
        ];
  return routine(`breach${number}`, stage, comments, [...byTransaction(steps).flatMap(take), ...judgement], {
    isRolledBack: true,
  });
}
