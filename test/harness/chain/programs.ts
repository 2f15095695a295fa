/** Random programs for a few contracts that call, create and destroy one another. */
import fc from 'fast-check';
import { MAX_UINT, toAddress } from '../../../model/core/values.ts';

export const SENDER = toAddress(0x5e0000n);
export const CONTRACTS = [0xc1_0000n, 0xc2_0000n, 0xc3_0000n].map(toAddress);

export function push(word: bigint): string {
  const digits = word.toString(16).padStart(2 * Math.ceil(word.toString(16).length / 2), '0');
  return word === 0n ? '5f' : `${(0x5f + digits.length / 2).toString(16)}${digits}`;
}

const pushed = (words) => words.map(push);
const often = (weight, arbitrary) => ({ weight, arbitrary });
const small = fc.bigInt(0n, 70n).map(push);
const word = fc.oneof(small, small, fc.bigInt(0n, MAX_UINT).map(push));
const key = fc.constantFrom(...pushed([0n, 1n, 2n]));
const place = fc.oneof(often(40, small), often(3, fc.bigInt(8100n, 70_000n).map(push)), often(1, word));
const ether = fc.constantFrom(...pushed([0n, 0n, 0n, 0n, 1n, 600n]));
const gas = fc.oneof(fc.constant('5a'), fc.constant('5a'), fc.bigInt(0n, 30_000n).map(push), word);
/** Often the address just created. */
const LAST_RESULT = `${push(96n)}51`;
const account = fc.oneof(
  often(6, fc.constantFrom(...pushed(CONTRACTS.map(BigInt)))),
  often(3, fc.constant(LAST_RESULT)),
  often(
    3,
    fc.constantFrom(
      '30',
      '33',
      '32',
      '41',
      ...pushed([1n, 2n, 3n, 4n, 6n, 7n, 8n, 9n, 10n, 11n, 0xdeadn, 2n ** 200n + BigInt(CONTRACTS[0])]),
    ),
  ),
);

/** Keeps a result in memory, and adds it to a running hash there, so that any difference shows in the answer. */
const SHOW = `80${push(96n)}52${push(128n)}51${push(31n)}0201${push(128n)}52`;
const op = (code, operands, result = '') => fc.tuple(...operands).map((all) => all.reverse().join('') + code + result);
const answering = (code, ...operands) => op(code, operands, SHOW);

const greatest = fc.constant(push(MAX_UINT));
/** Over a push with a `JUMPDEST` in it. Any distance but 9 lands where it may not. */
const jump = fc
  .tuple(key, fc.constantFrom(...Array(20).fill('09'), '07', '08'), fc.constantFrom('56', '57'))
  .map(([condition, distance, code]) => `${condition}5860${distance}01${code}5b605b505b`);

const simple = fc.oneof(
  often(8, op('55', [key, key])),
  // A refund takes a second write to one slot.
  often(
    4,
    fc.tuple(key, key, key).map(([slot, first, second]) => `${first}${slot}55${second}${slot}55`),
  ),
  often(2, answering('54', key)),
  often(2, op('5d', [key, word])),
  often(2, answering('5c', key)),
  often(
    3,
    fc
      .constantFrom('5a', '5a', '59', '47', '3d', '30', '33', '32', '34', '36', '38', '42', '43', '45', '46', '58')
      .map((code) => code + SHOW),
  ),
  often(
    3,
    fc.constantFrom('31', '3b', '3f').chain((code) => answering(code, account)),
  ),
  often(2, fc.oneof(op('52', [place, word]), op('53', [place, word]), answering('51', place), answering('35', word))),
  often(
    2,
    fc.constantFrom('37', '39', '5e').chain((code) => op(code, [place, place, place])),
  ),
  often(1, fc.oneof(op('3e', [place, key, key]), op('3c', [account, place, word, place]))),
  often(1, fc.oneof(answering('20', place, place), answering('0a', word, word))),
  often(
    4,
    fc
      .constantFrom('01', '03', '10', '11', '14', '16', '15', '90', '8150', '5b50')
      .chain((code) => answering(code, fc.oneof(word, key, greatest), fc.oneof(word, key, greatest))),
  ),
  often(2, jump),
  often(1, fc.oneof(op('a0', [place, place]), op('a2', [place, small, word, word]))),
);

const call = fc.oneof(
  often(4, answering('f1', gas, account, ether, place, small, place, small)),
  often(1, answering('f2', gas, account, ether, place, small, place, small)),
  often(2, answering('f4', gas, account, place, small, place, small)),
  often(2, answering('fa', gas, account, place, small, place, small)),
);

const ending = fc.oneof(
  often(12, fc.constant(`${push(160n)}5ff3`)),
  often(3, op('fd', [place, place])),
  often(3, op('ff', [account])),
  often(2, fc.constantFrom('', '00', 'fe', '5f56', '01', '0c', '5f81', '5f90', '5f57')),
);

function store(code: string, offset: number): string {
  return (code.match(/.{1,64}/g) ?? [])
    .map((part, i) => `7f${part.padEnd(64, '0')}${push(BigInt(offset + 32 * i))}52`)
    .join('');
}

const range = (code, offset) => push(BigInt(code.length / 2)) + push(BigInt(offset));
const list = (item, maxLength) => fc.array(item, { maxLength }).map((items) => items.join(''));
const child = fc.tuple(list(fc.oneof(simple, simple, call), 3), ending).map((parts) => parts.join(''));
const initCode = fc.oneof(
  often(
    4,
    fc.tuple(list(simple, 2), child).map(([setUp, code]) => `${setUp}${store(code, 0)}${range(code, 0)}f3`),
  ),
  often(1, child),
);

/** It is often called at once, so that it can be destroyed in the transaction that made it. */
const creation = fc
  .tuple(initCode, ether, fc.option(key), fc.option(ether))
  .map(
    ([code, value, salt, gift]) =>
      `${store(code, 256)}${salt ?? ''}${range(code, 256)}${value}${salt ? 'f5' : 'f0'}${SHOW}` +
      (gift ? `5f5f5f5f${gift}${LAST_RESULT}5af150` : ''),
  );

const program = fc
  .tuple(
    fc.array(fc.oneof(often(6, simple), often(3, call), often(1, creation)), { minLength: 1, maxLength: 7 }),
    ending,
  )
  .map(([body, end]) => `0x${body.join('')}${end}`);

const transaction = fc
  .record({
    from: fc.constantFrom(SENDER, SENDER, CONTRACTS[2]),
    to: fc.constantFrom(...CONTRACTS),
    data: fc.constantFrom('0x', `0x${'a1b2c3'.repeat(15)}`),
    budget: fc
      .oneof(fc.constant(300_000), fc.integer({ min: 2000, max: 90_000 }))
      .map((gas) => ({ gas, idleGas: Infinity, calls: Infinity })),
  })
  .chain((sent) => fc.constantFrom(0n, 0n, sent.from === SENDER ? 5n : 0n).map((value) => ({ ...sent, value })));

export const scenario = fc.noBias(
  fc.record({
    programs: fc.tuple(program, program, program),
    transactions: fc.array(transaction, { minLength: 3, maxLength: 3 }),
  }),
);
