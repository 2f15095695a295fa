/** A contract's description as a value: a base, and the extensions on top of it, as in Solidity's inheritance. */
import type { Extended, FunctionsOf, Shape, ShapeOf } from './abi-types.ts';
import { type AbiEntry, BUILT_IN_ERRORS, parseEntry } from './abi.ts';
import { checkLayer } from './check-layer.ts';
import type { AnyLayer, Compiled, Description, Extension, Fields, Rule, Traits, Variant } from './description.ts';
import type { Invariant } from './invariant.ts';
import { Mapping, type Scalar } from './mapping.ts';
import type { Showing } from './observation.ts';
import type { Value } from './values.ts';

type Nothing = Record<never, never>;

/** A rule, and the number of the layer that it comes from. */
export interface LayeredRule {
  readonly rule: Rule;
  readonly level: number;
}

export interface StateField {
  readonly initial: unknown;
  readonly shownBy: readonly Showing[];
  /** The getter that answers with its value. */
  readonly getter: string | undefined;
}

function fieldsIn({ state = {} }: AnyLayer): [string, StateField][] {
  return Object.entries(state).map(([name, field]) => {
    const shownBy = [field.shownBy].flat();
    return [name, { initial: field.initial, shownBy, getter: typeof shownBy[0] === 'string' ? shownBy[0] : undefined }];
  });
}

function getterOf(field: string): Rule {
  return ({ state }, ...key) => {
    const value = (state as Record<string, unknown>)[field];
    return (value instanceof Mapping ? value.get(...(key as Scalar[])) : value) as Value;
  };
}

/** The last of the entries with each key, in the place of the first. */
export function lastOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

export class Contract {
  /** A function replaces one with its signature. An event, an error or a constructor replaces one with its name. */
  readonly abi: readonly AbiEntry[];
  readonly fields: ReadonlyMap<string, StateField>;
  /** For each layer, the rules as they are with it and those beneath it. */
  readonly rules: readonly ReadonlyMap<string, LayeredRule>[];
  readonly invariants: readonly Invariant[];
  readonly traits: Traits;
  /** The signatures of the functions that a variant or an extension has taken away. */
  readonly removed = new Set<string>();
  /** The signatures of the functions that a build must have. */
  readonly required: readonly string[];

  /** @param variants Those whose layers stand right above the base. */
  constructor(
    readonly layers: readonly AnyLayer[],
    readonly variants: readonly Variant[] = [],
  ) {
    let abi = BUILT_IN_ERRORS.map(parseEntry);
    const rules: Map<string, LayeredRule>[] = [];
    for (const [level, layer] of layers.entries()) {
      for (const { kind, name, signature } of abi)
        if (kind === 'function' && layer.without?.some((gone) => gone === name || gone === signature))
          this.removed.add(signature);
      const own = (layer.abi ?? []).map(parseEntry);
      for (const { signature } of own) this.removed.delete(signature);
      abi = lastOfEach(
        [...abi, ...own],
        ({ kind, name, signature }) => kind + (kind === 'function' ? signature : name),
      );
      const table = new Map(rules.at(-1));
      for (const [field, { getter }] of fieldsIn(layer))
        if (getter !== undefined && !table.has(getter)) table.set(getter, { rule: getterOf(field), level });
      for (const [name, rule] of Object.entries(layer.rules ?? {})) table.set(name, { rule, level });
      rules.push(table);
    }
    const optional = new Set(['initialize', ...layers.flatMap((layer) => layer.optional ?? [])]);
    this.abi = abi;
    this.rules = rules;
    this.fields = new Map(layers.flatMap(fieldsIn));
    this.traits = layers[0]?.traits ?? {};
    this.invariants = lastOfEach(
      layers.flatMap(({ invariants = [] }) => invariants),
      ({ id }) => id,
    );
    this.required = abi
      .filter(
        ({ kind, name, signature }) =>
          kind === 'function' && !optional.has(name) && !optional.has(signature) && !this.removed.has(signature),
      )
      .map(({ signature }) => signature);
  }

  /** The layers above the base and its variants. */
  get extensions(): readonly AnyLayer[] {
    return this.layers.slice(1 + this.variants.flatMap(({ model }) => model.layers.slice(1)).length);
  }

  /** The layers whose functions are called and watched going by their ABI alone. */
  get derived(): readonly AnyLayer[] {
    return [...this.layers.slice(0, 1), ...this.extensions].filter(({ generators }) => generators?.derive !== false);
  }

  /** With the variants that describe a build, or with just those given. */
  fittedTo(build: Compiled, keeps: (variant: Variant) => boolean = () => true): Contract {
    const variants = (this.layers[0]?.variants?.(build) ?? []).filter(keeps);
    return this.stacked(variants, this.extensions);
  }

  withoutExtensions(): Contract {
    return this.stacked(this.variants, []);
  }

  private stacked(variants: readonly Variant[], extensions: readonly AnyLayer[]): Contract {
    const middle = variants.flatMap(({ model }) => model.layers.slice(1));
    return new Contract([...this.layers.slice(0, 1), ...middle, ...extensions], variants);
  }
}

/** A description that knows the types of its parts. */
export class TypedContract<Own extends Shape> extends Contract {
  /**
   * A contract that inherits from this one.
   *
   * @example
   * timelock.extend({
   *   abi: ['error DelayTooLong(uint256 asked)'],
   *   rules: {
   *     updateDelay(tx, delay) {
   *       if (delay > 30n * DAYS) tx.revert('DelayTooLong', delay);
   *       tx.super.updateDelay(delay);
   *     },
   *   },
   * });
   */
  extend<const Abi extends readonly string[] = [], State extends object = Nothing>(
    extension: { readonly abi?: Abi; readonly state?: Fields<State> } & NoInfer<
      Extension<Extended<Own, ShapeOf<Abi, State>>, Own>
    >,
  ): TypedContract<Extended<Own, ShapeOf<Abi, State>>> {
    return withLayer(this.layers, extension) as never;
  }
}

function withLayer(beneath: readonly AnyLayer[], layer: unknown): Contract {
  const base = beneath.length > 0 ? new Contract(beneath) : undefined;
  return checkLayer(layer, base, (checked) => new TypedContract([...beneath, checked]));
}

/**
 * Describes a contract from nothing.
 *
 * @example
 * defineContract({
 *   abi: ['function count() view returns (uint256)', 'function add(uint256 amount)'],
 *   state: { count: { initial: 0n, shownBy: 'count' } },
 *   rules: { add: ({ state }, amount) => void (state.count = checked(state.count + amount)) },
 * });
 */
export function defineContract<
  const Abi extends readonly string[],
  State extends object = Nothing,
  Rules extends object = FunctionsOf<Abi>,
>(
  description: { readonly abi: Abi; readonly state?: Fields<State> } & NoInfer<Description<ShapeOf<Abi, State, Rules>>>,
): TypedContract<ShapeOf<Abi, State, Rules>> {
  return withLayer([], description) as never;
}
