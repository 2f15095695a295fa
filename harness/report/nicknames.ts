/** Short names, such as `op1`, for the ids that one trace is about. */
import { argumentsIn } from '../../model/core/coding.ts';
import { flatten } from '../../model/core/messages.ts';
import { calldataOf, isCall, type Step, targetOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import type { Execution } from '../chain/chain.ts';
import { recognizeLog } from '../trace/spelling.ts';

const WORD = /\b0x[\da-f]{64}\b/g;

export class Nicknames {
  private readonly prefixes = new Map<string, string>();
  private readonly given = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  /**
   * Notes the ids that a step's calls stand for, and those that its logs announce.
   * @returns the id that the step's own call stands for, or else the first that it announces.
   */
  learn(system: System, step: Step, execution?: Execution): Hex | undefined {
    const own = isCall(step) ? this.learnCall(system, targetOf(system, step), calldataOf(system, step)) : undefined;
    for (const { to, data } of execution?.calls.flatMap((frame) => flatten(frame)) ?? [])
      this.learnCall(system, to, data);
    const announced = (execution?.receipt.logs ?? []).flatMap((log) => {
      const ids = system.at(log.address)?.traits.display?.ids;
      const event = ids && recognizeLog(system, log);
      const id = event && ids.announcedBy(event.entry.name, event.args);
      if (!id) return [];
      this.prefixes.set(id, ids.prefix);
      return [id];
    });
    return own ?? announced[0];
  }

  /** The same text or plain data, with names in place of the ids. They are numbered as they first appear. */
  applyTo<T>(data: T): T {
    return JSON.parse(JSON.stringify(data).replace(WORD, (word) => this.nameOf(word) ?? word)) as T;
  }

  /** Each name that has been used, with the id that it stands for. */
  get legend(): Record<string, string> {
    return Object.fromEntries(Array.from(this.given, ([id, name]) => [name, id]));
  }

  private learnCall(system: System, to: Address, data: Hex): Hex | undefined {
    const ids = system.at(to)?.traits.display?.ids;
    const fn = ids && system.functionIn(data, to);
    const args = fn?.address === to ? argumentsIn(fn, data) : undefined;
    const id = fn && args && ids.calledWith(fn, args);
    if (id) this.prefixes.set(id, ids.prefix);
    return id;
  }

  private nameOf(id: string): string | undefined {
    const prefix = this.prefixes.get(id);
    if (prefix !== undefined && !this.given.has(id)) {
      const number = (this.counts.get(prefix) ?? 0) + 1;
      this.counts.set(prefix, number);
      this.given.set(id, `${prefix}${number}`);
    }
    return this.given.get(id);
  }
}
