/** Hands out facts, the same object for the same query, so that they can be keys. */
import { allFit, declarationOf } from '../../model/core/abi.ts';
import type { Query } from '../../model/core/observation.ts';
import { ModelError } from '../../model/core/revert.ts';
import { known, type System } from '../../model/core/system.ts';
import type { Address, Value } from '../../model/core/values.ts';
import type { Fact } from './fact.ts';
import { Getter } from './getter.ts';
import { ether, probed } from './probe.ts';

/** A tree with one level per argument: looking up a fact builds no text. */
interface Node {
  fact?: Fact;
  children?: Map<unknown, Node>;
}

const textOf = (value: Value): string => JSON.stringify(typeof value === 'object' ? value.map(textOf) : `${value}`);

export class Facts {
  private readonly root: Node = {};
  private recent: { siblings: Map<unknown, Node>; key: unknown }[] = [];

  /** @param system The one that the world follows, which an upgrade changes. */
  constructor(public system: System) {}

  get(kind: string, args: readonly Value[]): Fact {
    let node = this.child(this.root, kind);
    for (const arg of args) node = this.child(node, typeof arg === 'object' ? textOf(arg) : arg);
    return (node.fact ??= this.create(kind, args));
  }

  /** The facts for the queries, without those of getters that this build does not have. */
  all(queries: readonly Query[]): Fact[] {
    const { functions } = this.system;
    return queries
      .filter(({ kind }) => functions.get(kind)?.status !== 'absent')
      .map(({ kind, args }) => this.get(kind, args));
  }

  keepAll(): void {
    this.recent = [];
  }

  /** Drops the facts first asked for since `keepAll`, so that memory stays flat over many sequences. */
  forgetRecent(): void {
    for (const { siblings, key } of this.recent) siblings.delete(key);
    this.recent = [];
  }

  private child(parent: Node, key: unknown): Node {
    const siblings = (parent.children ??= new Map<unknown, Node>());
    let node = siblings.get(key);
    if (node === undefined) {
      siblings.set(key, (node = {}));
      this.recent.push({ siblings, key });
    }
    return node;
  }

  private create(kind: string, args: readonly Value[]): Fact {
    const { system } = this;
    if (kind === 'ether') return ether(system, args[0] as Address);
    const probe = system.probes.get(kind);
    if (probe) return probed(system, { kind, args }, probe);
    const fn = known(system.functions, kind, 'getter');
    if (!fn.view) throw new ModelError(`${kind} is not a view function, so it cannot be read`);
    if (!allFit(fn.inputs, args))
      throw new ModelError(`${kind} takes (${declarationOf(fn.inputs)}), not (${args.join(', ')})`);
    return new Getter(system, fn, args);
  }
}
