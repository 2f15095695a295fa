/** Arguments for a constructor or an initializer that nobody has given any for. */
import { arrayOf, fits, type Parameter, rangeOf } from '../../model/core/abi.ts';
import type { System } from '../../model/core/system.ts';
import { DAYS, HOURS, type Value, ZERO_ADDRESS } from '../../model/core/values.ts';
import { START_TIME } from '../../model/core/world.ts';

/** One way of choosing a value for each type. */
interface Style {
  /** The number for a parameter whose name says nothing. */
  readonly number: bigint;
  /** Names are taken as hints: a maximum is larger, and a start is a time. */
  readonly heedsNames: boolean;
  readonly flag: boolean;
  readonly items: number;
  /** Which addresses are not an account of their own: none, those named as an admin, or all, which are then contracts. */
  readonly addresses: 'accounts' | 'no admin' | 'contracts' | 'same';
}

const USUAL: Style = { number: 2n * DAYS, heedsNames: true, flag: false, items: 1, addresses: 'accounts' };

/** Each differs from the usual one in a single way, as most constructors have just one demand that it does not meet. */
const STYLES: readonly Style[] = [
  USUAL,
  ...[DAYS, 7n * DAYS, HOURS, 14n * DAYS, 30n * DAYS, 60n, 1n, 0n].map((number) => ({ ...USUAL, number })),
  ...[2n * DAYS, 7n * DAYS, 1n, 0n].map((number) => ({ ...USUAL, number, heedsNames: false })),
  { ...USUAL, flag: true },
  ...[2, 3, 0].map((items) => ({ ...USUAL, items })),
  ...(['no admin', 'same', 'contracts'] as const).map((addresses) => ({ ...USUAL, addresses })),
];

function numberFor(name: string, { number, heedsNames }: Style): bigint {
  if (!heedsNames) return number;
  if (/threshold|quorum|required|confirmations|count|bps|percent/i.test(name)) return 1n;
  if (/start|timestamp|deadline|unlock/i.test(name)) return START_TIME + number;
  if (/max|grace|ceiling|cap|expir|duration/i.test(name)) return 15n * number;
  return /emergency|short|fast|floor|lower/i.test(name) ? number / 2n : number;
}

function guess(system: System, parameters: readonly Parameter[], style: Style, shift: number): Value[] {
  const { outsider, plainAccounts } = system.definition;
  const people = [...new Set([...plainAccounts, ...system.people])].filter((account) => account !== outsider);
  const tokens = [...system.members.values()].filter(({ functions }) => functions.has('transfer(address,uint256)'));
  let used = shift;

  function valueOf(parameter: Parameter): Value {
    const { type, name = '', components } = parameter;
    const array = arrayOf(parameter);
    if (array) return Array.from({ length: array.length ?? style.items }, () => valueOf(array.item));
    if (components) return components.map(valueOf);
    if (rangeOf(type)) return [numberFor(name, style), 1n].find((number) => fits(parameter, number)) as bigint;
    if (type === 'bool') return style.flag;
    if (type === 'string') return 'Lockstep';
    if (type !== 'address') return type === 'bytes' ? '0x' : `0x${'1'.padStart(2 * Number(type.slice(5)), '0')}`;
    if (style.addresses === 'no admin' && /admin/i.test(name)) return ZERO_ADDRESS;
    if (tokens[0] && (style.addresses === 'contracts' || /token|asset/i.test(name))) return tokens[0].address;
    return people[(style.addresses === 'same' ? used : used++) % people.length] ?? outsider;
  }

  return parameters.map(valueOf);
}

/** Lists of arguments, the likeliest first. In most, each address is another account, so that a mix-up shows. */
export function guesses(system: System, parameters: readonly Parameter[], shift = 0): Value[][] {
  const all = STYLES.map((style) => guess(system, parameters, style, shift));
  return [...new Map(all.map((args) => [args.join(';'), args])).values()];
}

/** Other arguments, for a constructor whose result the model predicts. */
export function variations(system: System, parameters: readonly Parameter[]): Value[][] {
  const styles: Style[] = [
    { ...USUAL, number: HOURS + 1n, items: 3, flag: true },
    { ...USUAL, number: 0n, items: 0, addresses: 'no admin' },
    { ...USUAL, number: 30n * DAYS + 1n, items: 2 },
    { ...USUAL, number: 400n * DAYS, heedsNames: false },
  ];
  return styles.map((style, i) => guess(system, parameters, style, i + 1));
}
