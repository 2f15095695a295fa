/** Runs the model once more, and notes the lines at which it reverts, logs and writes. */
import type { Rule } from '../../model/core/description.ts';
import { keyText, Mapping, type Scalar } from '../../model/core/mapping.ts';
import type { Frame, Log, Message } from '../../model/core/messages.ts';
import { Revert } from '../../model/core/revert.ts';
import { type Tap, tapping } from '../../model/core/tap.ts';
import type { Transaction } from '../../model/core/transaction.ts';
import type { Answer, Value } from '../../model/core/values.ts';
import { codeAt, stateOf, type World } from '../../model/core/world.ts';
import type { Fact } from '../observe/fact.ts';
import { captureStack } from './script-lines.ts';

/** A field of a contract's state, or an entry of one, such as `escrow.escrows[3]`. */
type Cell = string;

interface Spy {
  read?(cell: Cell): void;
  write?(cell: Cell): void;
}

/** Methods run on the real object, so no proxy gets into the model's state. */
function overlaid<T extends object>(real: T, overrides: Record<PropertyKey, (real: never) => unknown>): T {
  return new Proxy(Object.create(Object.getPrototypeOf(real) as object) as T, {
    get(_, key) {
      const value: unknown = Reflect.get(real, key);
      const own = typeof value === 'function' ? (value.bind(real) as unknown) : value;
      return Object.hasOwn(overrides, key) ? overrides[key]?.(own as never) : own;
    },
  });
}

function spiedMapping(mapping: Mapping<Scalar[], unknown>, field: Cell, spy: Spy): object {
  const noting =
    (note: Spy['read'], trailing: number) =>
    (method: (...args: Scalar[]) => unknown) =>
    (...args: Scalar[]): unknown => {
      note?.(`${field}[${keyText(args.slice(0, args.length - trailing))}]`);
      return method(...args);
    };
  return overlaid(mapping, { get: noting(spy.read, 0), set: noting(spy.write, 1) });
}

function spiedState(state: Record<string, unknown>, contract: string, spy: Spy): object {
  const fields = Object.keys(state).map((name): [string, PropertyDescriptor] => [
    name,
    {
      enumerable: true,
      get(): unknown {
        const [cell, value] = [`${contract}.${name}`, state[name]];
        if (value instanceof Mapping) return spiedMapping(value as Mapping<Scalar[], unknown>, cell, spy);
        spy.read?.(cell);
        return value;
      },
      set(value: unknown): void {
        spy.write?.(`${contract}.${name}`);
        state[name] = value;
      },
    },
  ]);
  return Object.defineProperties({}, Object.fromEntries(fields));
}

/** The cells that the model's answer to a fact is made from. */
export function cellsRead(fact: Fact, world: World): Set<Cell> {
  const cells = new Set<Cell>();
  const spy = { read: (cell: Cell) => void cells.add(cell) };
  const states = Array.from(world.system.members.values(), (member) => [
    member.name,
    spiedState(stateOf(world, member), member.name, spy),
  ]);
  fact.predict({ ...world, ...Object.fromEntries(states) } as World);
  return cells;
}

/** What it notes are JavaScript stacks. */
export class ModelTrail implements Tap {
  readonly reverts = new Map<Message, string>();
  readonly logs = new Map<Log, string>();
  readonly writes: { readonly cell: Cell; readonly stack: string }[] = [];
  private readonly raisedAt = new Map<Revert, string>();
  /** The running rule is a fixture's, or else that of a contract which a build can replace. */
  private running: 'fixture' | 'contract' | undefined;
  /** Where such a contract called the fixture that is running. What a token does is put down to that line. */
  private callOut: string | undefined;

  during<T>(action: () => T): T {
    return tapping(this, action);
  }

  raised(revert: Revert): void {
    this.raisedAt.set(revert, this.stack());
  }

  follow(rule: Rule, frame: Frame, args: readonly Value[]): Answer {
    const member = codeAt(frame.world, frame.self);
    const write = (cell: Cell): void => void this.writes.push({ cell, stack: this.stack() });
    const tx = overlaid(frame, {
      state: (state: Record<string, unknown>) => spiedState(state, member?.name ?? '', { write }),
      emit:
        (emit: Frame['emit']): Frame['emit'] =>
        (...event) => {
          emit(...event);
          // An extension may have logged something else in its place, and that is noted already.
          const log = frame.logs.at(-1);
          if (log && !this.logs.has(log)) this.logs.set(log, this.stack());
        },
    });
    const [{ length }, { running, callOut }] = [this.writes, this];
    this.running = member?.placement.role ? 'contract' : 'fixture';
    this.callOut = this.running === 'contract' ? undefined : running === 'contract' ? captureStack() : callOut;
    try {
      return rule(tx as unknown as Transaction, ...args);
    } catch (thrown) {
      this.writes.length = length;
      if (thrown instanceof Revert) this.reverts.set(frame.message, this.raisedAt.get(thrown) ?? '');
      throw thrown;
    } finally {
      Object.assign(this, { running, callOut });
    }
  }

  private stack(): string {
    return this.callOut ?? captureStack();
  }
}
