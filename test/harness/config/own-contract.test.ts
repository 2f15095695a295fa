import fs from 'node:fs';
import { expect } from 'chai';
import * as Hash from 'ox/Hash';
import * as Hex from 'ox/Hex';
import {
  accounts,
  assertPassed,
  defineContract,
  defineSystem,
  Mapping,
  record,
  replay,
  run,
} from '../../../harness/index.ts';
import { compile } from '../../../tools/solidity/compile.ts';
import { cachedFolder } from '../../../tools/solidity/folders.ts';
import { rejection, scratchFolder } from '../../support/scratch.ts';

const SOURCE = fs.readFileSync('test/harness/config/Registry.sol', 'utf8');
const ENTRY = '(string name, int64 score, bytes3[2] tags) entry';

async function buildWith(right = '', wrong = '') {
  const overrides = { 'Registry.sol': SOURCE.replace(right, wrong) };
  return cachedFolder(await compile(['Registry', 'Prices'].map((name) => ({ name, file: 'Registry.sol', overrides }))));
}

const model = defineContract({
  abi: [
    `function list(${ENTRY}) payable`,
    'function sum(uint8[][] rows) pure returns (uint256 result, bool isEmpty)',
    'function fee() view returns (uint128)',
    'function total() view returns (int256)',
    'function scoreOf(address owner) view returns (int64)',
    `event Listed(address indexed owner, string indexed name, ${ENTRY})`,
    'error TooLow(int64 score)',
  ],
  state: {
    fee: { initial: 0n, shownBy: 'fee' },
    total: { initial: 0n, shownBy: 'total' },
    scores: { initial: new Mapping(0n), shownBy: 'scoreOf' },
  },
  rules: {
    list(tx, entry) {
      const [name, score] = entry;
      if (tx.value < tx.state.fee) tx.revert('Error', 'the fee is short');
      if (score < -1000n) tx.revert('TooLow', score);
      tx.state.total += score - tx.state.scores.get(tx.sender);
      tx.state.scores.set(tx.sender, score);
      tx.emit('Listed', tx.sender, Hash.keccak256(Hex.fromString(name)), entry);
    },
    sum: (_, rows) => [rows.flat().reduce((sum, item) => sum + item, 0n), rows.length === 0],
  },
});

const config = {
  helpers: { prices: { contract: 'Prices', calls: [{ call: 'prices.set', args: [700] }] } },
  contracts: { listings: { model, args: ['prices'] } },
};

function search(artifacts, options = {}) {
  return run({ artifacts, config, seed: 1, sequences: 8, out: scratchFolder(), ...options });
}

describe('a contract described from nothing', () => {
  it('is found by its functions, deployed with its helper, and passes', async () => {
    const report = await search(await buildWith());
    assertPassed(report);
    expect(report.search.suite).to.equal('listings');
    expect(report.outcomes['listings.list']).to.include.keys('success', 'TooLow', 'Error("the fee is short")');
    expect(report.sources.find(({ contract }) => contract === 'listings').startsRead).to.deep.equal([
      { deployedWith: 'constructor(prices)', state: ['listings.fee() = 700'] },
    ]);
  });

  it('has traces that hold every type', async () => {
    const options = { artifacts: await buildWith(), config };
    const { traces } = await record({ ...options, seed: 2, sequences: 2, out: scratchFolder() });
    assertPassed(
      await replay(
        traces.map(({ file }) => file),
        options,
      ),
    );
  });

  for (const [right, wrong, title] of [
    ['msg.value >= fee', 'msg.value > fee', 'listings.list: unexpected Error("the fee is short")'],
    ['entry.score < -1000', 'entry.score <= -1000', 'listings.list: unexpected TooLow'],
    [' - scoreOf[msg.sender]', '', 'listings.list: listings.total differs'],
    ['result += rows[i][k]', 'result |= rows[i][k]', 'listings.sum: wrong answer'],
  ]) {
    it(`fails with "${wrong}" for "${right}", in a step or two`, async () => {
      const [failure] = (await search(await buildWith(right, wrong), { sequences: 40 })).failures;
      expect(failure.title).to.equal(title);
      expect(failure.steps).to.be.below(3);
    });
  }

  it('is refused with the config to write, if it cannot be deployed alone', async () => {
    const { message } = await rejection(search(await buildWith(), { config: { contracts: { listings: { model } } } }));
    expect(message).to.include('Registry could not be deployed').and.include('args: [/* address prices */]');
  });

  it('runs in a system that has nothing of the bundled one', async () => {
    const { user1, user2 } = accounts;
    const system = defineSystem({
      accounts: { ann: user1, bob: user2 },
      outsider: user2,
      plainAccounts: [user1],
      contracts: {},
    });
    const report = await search(await buildWith(), { config: { ...config, system } });
    assertPassed(report);
    expect(report.sources.map(({ contract }) => contract)).to.deep.equal(['listings', 'prices']);
  });
});
