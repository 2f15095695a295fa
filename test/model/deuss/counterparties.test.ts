import { expect } from 'chai';
import { crossed, recut } from '../../../model/core/generate/collisions.ts';
import { Random } from '../../../model/core/generate/random.ts';
import { flatten, type Message } from '../../../model/core/messages.ts';
import { ERC1155, ERC20, ERC6909, ERC721 } from '../../../model/fixtures/assets.ts';
import { contracts } from '../../../model/names.ts';
import { testerFor } from '../../../tools/mutation/trial.ts';
import { sequence } from '../../support/sequences.ts';

const FIRST_TOURS = [1, 5, 9];
const WAYS = ['createEscrow', 'withdraw', 'claim', 'sweep'];
const REPORTINGS = ['answers', 'reverts', 'needs gas'].map((name) => `report ${name}`);
const OF_ALL = [
  'paused',
  'blocks',
  'refuses zero',
  'refuses self',
  'needs gas',
  'answers',
  'answers false',
  ...REPORTINGS,
];
const OF_AMOUNTS = [
  ...OF_ALL,
  ...['refuses above', 'maximum means all', 'moves what there is', 'moves less', 'fee of one in', 'sender pays fee'],
];
const HABITS = new Map([
  [ERC20, [...OF_AMOUNTS, 'strict approvals']],
  [ERC721, OF_ALL],
  [ERC1155, OF_AMOUNTS],
  [ERC6909, OF_AMOUNTS],
]);

/** The standard by which a call to the escrow gets as far as asking the weird token, if it does. */
function weirdTypeIn({ assets, escrow }, { fn, args, inner }) {
  if (!inner.some(({ to }) => to === contracts.weird)) return undefined;
  if (fn.name === 'sweep') return args[0];
  return fn.name === 'createEscrow'
    ? assets.listings.get(contracts.weird).type
    : escrow.escrows.get(args[0]).asset.type;
}

const messagesOf = ({ prediction }) => (prediction?.message ? flatten<Message>(prediction.message) : []);

async function expectAgreement(sequences) {
  const tester = testerFor();
  for (const { setup, steps } of sequences) expect(await tester.replay({ setup, steps })).to.equal(undefined);
}

describe('counterparties', () => {
  it("meet the escrow's first tours with every habit, on every way in and out, as the model says", async () => {
    const tours = FIRST_TOURS.map((index) => sequence(1, index, 'escrow'));
    const reached = new Set();
    for (const { before, prediction } of tours.flatMap(({ planned }) => planned)) {
      const { behaviour, reporting } = before.weird;
      const habit = reporting ? `report ${reporting}` : behaviour;
      for (const message of messagesOf({ prediction }))
        if (WAYS.includes(message.fn?.name)) reached.add(`${weirdTypeIn(before, message)} ${habit} ${message.fn.name}`);
    }
    const wanted = [...HABITS].flatMap(([type, habits]) =>
      habits.flatMap((habit) => {
        // An NFT leaves by one of the two payouts.
        const ways = type === ERC721 ? ['createEscrow', 'sweep'] : WAYS;
        return ways.map((way) => `${type} ${habit} ${way}`);
      }),
    );
    expect(wanted.filter((one) => !reached.has(one))).to.deep.equal([]);
    await expectAgreement(tours);
  });

  it("meet the timelock's first tours with short and long payloads for every contract, as the model says", async () => {
    const tours = FIRST_TOURS.slice(0, 2).map((index) => sequence(1, index, 'timelock'));
    const executions = tours
      .flatMap(({ planned }) => planned.flatMap(messagesOf))
      .filter(({ fn }) => fn?.label.startsWith('timelock.execute'));
    const lengths = executions
      .filter(({ error }) => error === undefined)
      .flatMap(({ args }) => [args[2]].flat().map((data) => data.length / 2 - 1));
    expect(lengths).to.include.members([1, 2, 3, 37, 8229]);
    const targets = executions.flatMap(({ inner }) => inner.map(({ to }) => to));
    expect(targets).to.include.members(Object.values(contracts));
    await expectAgreement(tours);
  });
});

describe('colliding keys', () => {
  it('fall together under XOR, sum and OR', () => {
    for (const shift of [0n, 8n, 96n]) {
      const pairs = crossed(contracts.erc20, contracts.bond, shift, 1n);
      expect(pairs[0]).to.not.deep.equal(pairs[1]);
      for (const join of [(a, b) => a ^ b, (a, b) => a + b, (a, b) => a | b]) {
        const [first, second] = pairs.map(([address, word]) => join(BigInt(address) << shift, word));
        expect(first).to.equal(second);
      }
    }
  });

  it('cut the same bytes at two places', () => {
    const random = new Random(1, 0);
    for (const data of ['0x01', '0x0102', '0x0102030405'] as const) {
      const cuts = recut(random, data);
      expect(cuts[0]).to.not.deep.equal(cuts[1]);
      for (const [head, tail] of cuts) expect(head + tail.slice(2)).to.equal(data);
    }
  });
});
