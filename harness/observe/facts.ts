/** Hands out facts, the same object for the same question, so that they can be keys. */
import { functionsByLabel, known } from '../../model/abi/catalog.ts';
import type { Asset } from '../../model/assets.ts';
import type { ArgsOf, FunctionLabel } from '../../model/contracts/index.ts';
import type { Address, Value } from '../../model/values.ts';
import { activeEscrows, ether, reserve } from './counters.ts';
import type { Fact } from './fact.ts';
import { Getter } from './getter.ts';

/** A tree with one level per argument: looking up a fact builds no text. */
interface Node {
  fact?: Fact;
  children?: Map<unknown, Node>;
}

export class Facts {
  private readonly root: Node = {};
  private recent: { siblings: Map<unknown, Node>; key: unknown }[] = [];

  getter<Label extends FunctionLabel>(label: Label, ...args: ArgsOf<Label>): Fact {
    return this.get(label, args as Value[]);
  }

  reserve(asset: Asset): Fact {
    return this.get('reserve', [asset.type, asset.token, asset.id]);
  }

  activeEscrows(module: Address): Fact {
    return this.get('activeEscrows', [module]);
  }

  ether(account: Address): Fact {
    return this.get('ether', [account]);
  }

  get(kind: string, args: readonly Value[]): Fact {
    let node = this.child(this.root, kind);
    for (const arg of args) node = this.child(node, typeof arg === 'object' ? String(arg) : arg);
    return (node.fact ??= create(kind, args));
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
}

function create(kind: string, args: readonly Value[]): Fact {
  const [type, token, id] = args as ArgsOf<'escrow.getSweepableAmount'>;
  switch (kind) {
    case 'reserve':
      return reserve({ type, token, id });
    case 'activeEscrows':
      return activeEscrows(args[0] as Address);
    case 'ether':
      return ether(args[0] as Address);
    default:
      return new Getter(
        known(functionsByLabel, kind),
        args,
        kind === 'escrow.getSweepableAmount' ? { type, token, id } : undefined,
      );
  }
}
