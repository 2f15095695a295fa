/** Makes up calls to the functions that only the build has, from modelled calls and from what has worked before. */
import { someBytes } from '../../model/core/generate/boundaries.ts';
import type { Scenario } from '../../model/core/generate/scenario.ts';
import type { Member } from '../../model/core/member.ts';
import { type Call, calldataOf } from '../../model/core/steps.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { Borrower, type Lender } from './borrowing.ts';
import type { Entrance } from './entrances.ts';

/** The first lends the sender, and each of them one item of every list. */
export type Lenders = readonly [Lender, ...Lender[]];

export class Drafts {
  /** Those who have got further into each than a stranger does. */
  private readonly senders = new Map<Entrance, readonly Address[]>();
  private readonly successes = new Map<Entrance, Call>();

  /** @param selectors Those that a contract's bytecode holds, beside the ones in its ABI. */
  constructor(
    private readonly scenario: Scenario,
    private readonly selectors: (member: Member) => readonly Hex[],
  ) {}

  knowsSender(entrance: Entrance): boolean {
    return this.senders.has(entrance);
  }

  noteSenders(entrance: Entrance, senders: readonly Address[]): void {
    if (senders.length > 0) this.senders.set(entrance, senders);
  }

  noteSuccess(entrance: Entrance, call: Call): void {
    const known = this.senders.get(entrance) ?? [];
    if (!known.includes(call.from)) this.senders.set(entrance, [...known, call.from]);
    this.successes.set(entrance, call);
  }

  draft(entrance: Entrance, lenders: Lenders): Call {
    const { random, system } = this.scenario;
    const { member, fn } = entrance;
    const [{ call: lent }] = lenders;
    const from = this.senderFor(entrance, lent.from);
    const success = this.successes.get(entrance);
    if (fn === undefined) {
      const data = calldataOf(system, lent);
      const selector =
        (random.chance(0.6) && success?.trailing?.slice(0, 10)) ||
        (random.chance(0.8) && random.maybe(this.selectors(member))) ||
        someBytes(random).slice(0, 10);
      const trailing = `${selector}${random.pick([data.slice(10), data.slice(10), data.slice(2), this.words(entrance, lenders), ''])}`;
      return { from, call: member.name, args: [], value: random.pick([0n, 0n, 0n, 1n]), trailing: trailing as Hex };
    }
    const borrower = new Borrower(this.scenario, member.name, lenders, random.chance(0.65));
    const value = fn.payable ? random.pick([0n, lent.value, lent.value, 1000n]) : 0n;
    // What no modelled call has a name for, such as a code, is mostly kept once it has worked.
    const borrowed = borrower.argumentsFor(fn.inputs);
    const args = fn.inputs.map(
      (input, i) =>
        (success && random.chance(borrower.knows(input) ? 0.05 : 0.5) ? success.args : borrowed)[i] as Value,
    );
    return { from, call: fn.label, args, value };
  }

  /** With another sender, another argument, or all other arguments. */
  varied(entrance: Entrance, call: Call, lenders: Lenders): Call {
    const { random } = this.scenario;
    const inputs = entrance.fn?.inputs ?? [];
    if (random.chance(this.knowsSender(entrance) ? 0.15 : 0.35))
      return { ...call, from: random.maybe(this.senders.get(entrance) ?? []) ?? this.someSender() };
    if (inputs.length === 0 || random.chance(0.4)) return { ...this.draft(entrance, lenders), from: call.from };
    const place = random.below(inputs.length);
    const [borrower, input] = [new Borrower(this.scenario, entrance.member.name, lenders), inputs[place]];
    const value = input && (random.chance(0.6) ? borrower.valueFor(input) : borrower.anyValueFor(input));
    return { ...call, args: call.args.with(place, value as Value) };
  }

  private senderFor(entrance: Entrance, lent: Address): Address {
    const { random } = this.scenario;
    const known = this.senders.get(entrance);
    if (known === undefined) return random.chance(0.67) ? lent : this.someSender();
    return random.chance(known.includes(lent) ? 0.85 : 0.25) ? lent : random.pick(known);
  }

  /** The arguments of a function whose signature is not known. */
  private words({ member }: Entrance, lenders: Lenders): string {
    const { random } = this.scenario;
    const borrower = new Borrower(this.scenario, member.name, lenders);
    const word = (): bigint => BigInt(borrower.valueFor({ type: random.pick(['uint256', 'address']) }) as bigint | Hex);
    return random.times(5, () => word().toString(16).padStart(64, '0')).join('');
  }

  private someSender(): Address {
    const { random, actors, system, subjects } = this.scenario;
    const selves = subjects.map(({ address }) => address).filter((address) => system.canSend(address));
    return random.pick(random.chance(0.6) ? [...system.definition.plainAccounts.slice(0, 3), ...selves] : actors);
  }
}
