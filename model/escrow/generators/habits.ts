/** The habits of real tokens that an escrow can meet, each as the calls that make the weird token take it up. */
import type { Random } from '../../core/generate/random.ts';
import { call, type Call } from '../../core/steps.ts';
import type { Address } from '../../core/values.ts';
import { type Asset, ERC20, ERC721 } from '../../fixtures/assets.ts';
import { MAX_GAS_NEED } from '../../fixtures/fixture.ts';
import { type Behaviour, WEIRD_REFUSALS } from '../../fixtures/misbehaviour.ts';
import { behave, describe, report } from '../../fixtures/weird-calls.ts';
import { accounts, contracts } from '../../names.ts';
import { mint } from './tokens.ts';

const { escrow } = contracts;

/** Who moves what. */
export interface Parties {
  readonly asset: Asset;
  readonly depositor: Address;
  readonly beneficiary: Address;
}

export interface Habit {
  /** The call that starts it. */
  readonly start: Call;
  /** Amounts that it shows with, if not all do. */
  readonly amounts?: readonly bigint[];
  /** Who is to be paid, if that matters. */
  readonly beneficiary?: Address;
  /** The escrow is to hold less than it owes meanwhile. */
  readonly isShort?: boolean;
}

const UINT96_MAX = 2n ** 96n - 1n;

const plain = (start: Call): Habit => ({ start });

function ofEveryStandard(random: Random, { depositor, beneficiary }: Parties): Habit[] {
  const refusing = (behaviour: Behaviour, setting = 0n): Call =>
    behave(behaviour, setting, random.pick(WEIRD_REFUSALS));
  const long = (): bigint => random.pick([33n, 96n, 320n, 4096n]);
  return [
    ...[
      ...WEIRD_REFUSALS.map((refusal) => behave('paused', 0n, refusal)),
      ...[depositor, beneficiary, escrow].map((party) => refusing('blocks', BigInt(party))),
      ...[0n, random.pick([1n, 4n, 31n]), 64n, long()].map((length) => behave('answers', length)),
      behave('answers false', random.pick([64n, 96n])),
      behave('needs gas', MAX_GAS_NEED),
      refusing('refuses zero'),
      ...[random.pick([0n, 1n, 31n]), random.pick([64n, long()])].map((length) => report('answers', length)),
      report('reverts'),
      report('needs gas', MAX_GAS_NEED),
    ].map(plain),
    { start: refusing('refuses self'), beneficiary: random.pick([escrow, escrow, contracts.weird]) },
  ];
}

function ofAmounts(random: Random, { asset }: Parties): Habit[] {
  const large = [10n ** 18n + 1n, 10n ** 24n + 7n];
  const limit = random.between(2n, 5000n);
  return [
    { start: behave('refuses above', UINT96_MAX), amounts: [UINT96_MAX + 1n, UINT96_MAX + 1n, UINT96_MAX] },
    { start: behave('refuses above', limit, random.pick(WEIRD_REFUSALS)), amounts: [limit, limit + 1n, 2n * limit] },
    { start: behave('fee of one in', random.pick([20n, 100n])), amounts: [7n, 5000n, ...large] },
    { start: behave('fee of one in', 100_000n), amounts: large },
    { start: behave('moves less', 1n), amounts: large },
    plain(behave('moves less', random.pick([1n, 2n]))),
    plain(behave('sender pays fee', random.pick([1n, 1000n]))),
    plain(behave('maximum means all')),
    { start: behave('moves what there is'), isShort: true },
    // Rebasing, down and up.
    { start: behave('', 0n, random.pick(WEIRD_REFUSALS)), isShort: true },
    plain(mint(asset, escrow, random.pick([1n, 10n ** 20n]))),
  ];
}

function ofErc20(random: Random): Habit[] {
  return [
    behave('strict approvals', 0n, random.pick(WEIRD_REFUSALS)),
    ...[0n, 2n, 6n, 8n, 24n, random.pick([77n, 78n, 255n, 256n])].map((decimals) => describe('', decimals)),
    ...(['bytes32', 'missing', 'silent fallback'] as const).map((metadata) => describe(metadata)),
  ].map(plain);
}

/** Every habit that makes sense for the asset's standard, in any order. */
export function habitsOf(random: Random, parties: Parties): Habit[] {
  const { type } = parties.asset;
  return random.shuffled([
    ...ofEveryStandard(random, parties),
    ...(type === ERC721 ? [] : ofAmounts(random, parties)),
    ...(type === ERC20 ? ofErc20(random) : [plain(describe('', random.pick([0n, 6n, 24n])))]),
  ]);
}

export const burn = ({ id }: Asset, from: Address, amount: bigint): Call =>
  call(accounts.user1, 'weird.burn', from, id, amount);
