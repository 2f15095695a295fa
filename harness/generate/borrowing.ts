/**
 * Arguments for a function that the model does not know. An added function mostly wraps, batches or bypasses one that
 * it does know, so they are borrowed from valid calls and from what those log, going by type and name.
 */
import { type AbiFunction, arrayOf, fits, memberOf, type Parameter, rangeOf } from '../../model/core/abi.ts';
import { arbitraryFor } from '../../model/core/generate/arbitraries.ts';
import type { Scenario } from '../../model/core/generate/scenario.ts';
import type { Prediction } from '../../model/core/predict.ts';
import { remembering } from '../../model/core/remembering.ts';
import { type Call, calldataOf, functionOf, targetOf } from '../../model/core/steps.ts';
import type { Value } from '../../model/core/values.ts';

/** A call to borrow from. */
export interface Lender {
  readonly call: Call;
  readonly prediction: Prediction;
}

interface Loan {
  readonly parameter: Parameter;
  readonly value: Value;
  /** The call's own arguments count for more than the rest. */
  readonly weight: number;
}

/** The weight of a loan whose name has much in common with the parameter's. */
const CLEAR_LIKENESS = 1;

const SYNONYMS: Record<string, string> = {
  ...Object.fromEntries(['to', 'recipient', 'receiver', 'destination'].map((word) => [word, 'beneficiary'])),
  ...Object.fromEntries(['from', 'holder', 'user', 'who'].map((word) => [word, 'account'])),
  ...Object.fromEntries(['payload', 'call', 'calldata'].map((word) => [word, 'data'])),
  ...Object.fromEntries(['asset', 'nft', 'collection', 'currency', 'erc20', 'erc721'].map((word) => [word, 'token'])),
  ...Object.fromEntries(['quantity', 'qty', 'wad'].map((word) => [word, 'amount'])),
};

const wordsIn = remembering((name: string): string[] =>
  (name.match(/[A-Z]?[a-z\d]+|[A-Z]+/g) ?? [])
    .map((word) => word.toLowerCase().replace(/(?<=[^s])s$/, ''))
    .filter((word) => word !== 'new' && word !== 'address')
    .map((word) => SYNONYMS[word] ?? word),
);

/** From 0 for names without a word in common to 1 for those with the same words. */
export function likeness(one = '', other = ''): number {
  const [these, those] = [wordsIn(one), wordsIn(other)];
  return these.filter((word) => those.includes(word)).length / Math.max(these.length, those.length, 1);
}

function loansIn(parameter: Parameter, value: Value, weight: number): Loan[] {
  const first = arrayOf(parameter) && (value as readonly Value[])[0];
  return [
    { parameter, value, weight },
    ...(first === undefined || first === null ? [] : loansIn(memberOf(parameter, 0), first, weight)),
  ];
}

function loansOf({ system }: Scenario, { call, prediction: { outcome } }: Lender): Loan[] {
  const logs = outcome.ok ? outcome.logs.slice(-2) : [];
  const about = (type: string, name: string, value: Value): Loan => ({ parameter: { type, name }, value, weight: 0.3 });
  return [
    ...(functionOf(system, call)?.inputs ?? []).flatMap((input, i) => loansIn(input, call.args[i] as Value, 1)),
    ...logs.flatMap(({ event, args }) => event.inputs.flatMap((input, i) => loansIn(input, args[i] as Value, 0.4))),
    about('address', 'target', targetOf(system, call)),
    ...(system.at(targetOf(system, call))?.isSubject ? [] : [about('address', 'token', targetOf(system, call))]),
    about('address', 'account', call.from),
    // What is left of an amount may be little.
    about('uint256', 'amount', 1n),
    about('bytes', 'data', calldataOf(system, call)),
  ];
}

/** How well the function's name and parameters go with those of the call. Never zero. */
export function affinity({ system }: Scenario, fn: AbiFunction, call: Call): number {
  const other = functionOf(system, call);
  if (other === undefined) return 0.02;
  const shared = fn.inputs.filter(({ name }) => other.inputs.some((input) => likeness(name, input.name) >= 0.5)).length;
  const closeness = 0.3 + shared / Math.max(fn.inputs.length, 1) + 2 * likeness(fn.name, other.name);
  const isRelated = other.contract === fn.contract || call.args.includes(fn.address);
  return closeness * (isRelated ? 1 : 0.2) * (other.view ? 0.2 : 1);
}

export class Borrower {
  private readonly loans: readonly (readonly Loan[])[];

  /**
   * @param lenders One for each item of a list. The first also lends all that is not in a list.
   * @param isFaithful Takes the value with the likest name, if there is one. Many arguments are seldom all right by chance.
   */
  constructor(
    private readonly scenario: Scenario,
    private readonly contract: string,
    lenders: readonly Lender[],
    private readonly isFaithful = false,
  ) {
    this.loans = lenders.map((lender) => loansOf(scenario, lender));
  }

  /** Whether any of the calls has something by a like name. */
  knows({ name }: Parameter): boolean {
    return this.loans.flat().some(({ parameter }) => likeness(name, parameter.name) > 0);
  }

  /** A function that takes two of a kind, as a merge does, mostly has them from different calls. */
  argumentsFor(parameters: readonly Parameter[]): Value[] {
    const args: Value[] = [];
    for (const parameter of parameters) {
      const value = this.valueFor(parameter);
      const isRepeat = args.includes(value) && this.scenario.random.chance(0.85);
      args.push(isRepeat ? this.valueFor(parameter, 1) : value);
    }
    return args;
  }

  valueFor(
    parameter: Parameter,
    item = this.scenario.random.chance(this.knows(parameter) ? (this.isFaithful ? 0 : 0.15) : 0.5) ? 1 : 0,
  ): Value {
    const { random } = this.scenario;
    const loans = this.loans[item % this.loans.length] ?? [];
    const array = arrayOf(parameter);
    const offered = loans
      .filter((loan) => this.suits(parameter, loan))
      .map(
        (loan) => [loan.weight * (0.1 + 8 * likeness(parameter.name, loan.parameter.name) ** 2), loan.value] as const,
      );
    if (parameter.components && !array) return parameter.components.map((field) => this.valueFor(field, item));
    if (array && offered.length === 0)
      return Array.from({ length: array.length ?? this.loans.length }, (_, i) => this.valueFor(array.item, i));
    const likest = Math.max(...offered.map(([weight]) => weight));
    if (this.isFaithful && likest > CLEAR_LIKENESS)
      return random.pick(offered.filter(([weight]) => weight === likest))[1];
    const own = array ? 0.01 : parameter.type === 'address' ? 0.4 : 0.12;
    return random.weighted<Value | undefined>([...offered, [own, undefined]]) ?? this.anyValueFor(parameter);
  }

  anyValueFor(parameter: Parameter): Value {
    const { scenario } = this;
    const { random, system } = scenario;
    if (parameter.type === 'address' && /impl|logic/i.test(parameter.name ?? '') && random.chance(0.8)) {
      const codes = [...system.members.values()].filter(
        ({ name, functions }) => name !== this.contract && functions.has('proxiableUUID'),
      );
      if (codes[0]) return codes[0].address;
    }
    return random.draw(arbitraryFor(parameter, scenario));
  }

  private suits(parameter: Parameter, { parameter: { type }, value }: Loan): boolean {
    return (
      (type === parameter.type || (rangeOf(type) !== null && rangeOf(parameter.type) !== null)) &&
      fits(parameter, value)
    );
  }
}
