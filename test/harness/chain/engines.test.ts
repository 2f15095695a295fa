import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { toBytes } from '../../../harness/chain/bytes.ts';
import { Chain } from '../../../harness/chain/chain.ts';
import { assertPassed, replay, run } from '../../../harness/index.ts';
import { relaidBuild } from '../../support/builds.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { CONTRACTS, scenario, SENDER } from './programs.ts';
import { shadowed, withShadowedChains } from './stock-vm.ts';

/** `npm run test:engines` compares far more than `npm test` has time for. */
const isThorough = process.env.THOROUGH !== undefined;

describe('beside the stock VM, the same outcome, logs, state and gas come from', () => {
  it('the version of the library whose internals the fast engine uses', () => {
    const { version } = JSON.parse(fs.readFileSync('node_modules/@ethereumjs/evm/package.json', 'utf8'));
    expect(version, 'Review harness/chain/fast/ and run `npm run test:engines`').to.equal('10.1.3');
  });

  for (const [engine, numRuns] of [
    ['fast', isThorough ? 6000 : 400],
    ['plain', isThorough ? 500 : 50],
  ]) {
    it(`the ${engine} engine, on random programs that call, create and destroy one another`, async () => {
      const chain = await Chain.create(engine, 1000n);
      const seen = await shadowed(chain);
      for (const account of [SENDER, ...CONTRACTS]) await chain.fund(account, 1000n);
      await chain.mark();
      let [created, nested, refunded] = [0, 0, 0];
      const property = fc.asyncProperty(scenario, async ({ programs, transactions }) => {
        await chain.rewind();
        for (const [i, code] of programs.entries()) await chain.putCode(CONTRACTS[i], toBytes(code));
        for (const transaction of transactions) {
          const { calls, gasRefund } = await chain.transact(transaction);
          const inner = calls[0].inner.filter(({ ok }) => ok);
          created += inner.filter(({ to }) => BigInt(to) === 0n).length;
          nested += inner.filter((call) => call.inner.length > 0).length;
          refunded += Number(gasRefund > 0n);
        }
      });
      await fc.assert(property, { seed: 1, numRuns, includeErrorInReport: true });
      expect([...seen.endings]).to.include.members([true, false, 'out of gas']);
      for (const count of [created, nested, refunded]) expect(count).to.be.above(numRuns / 50);
    });
  }

  for (const engine of ['fast', 'plain']) {
    it(`the ${engine} engine, on long calldata with little gas, sent to the point-evaluation precompile`, async () => {
      const chain = await Chain.create(engine, 1000n);
      await shadowed(chain);
      const budget = { gas: 100, idleGas: Infinity, calls: Infinity };
      const sent = { from: SENDER, to: `0x${'0a'.padStart(40, '0')}`, data: `0x${'ff'.repeat(2000)}`, budget };
      expect((await chain.transact(sent)).receipt.ok).to.equal(false);
    });
  }

  it('the fast engine, on calls nested to the limit of depth', async () => {
    const chain = await Chain.create('fast', 1000n);
    await shadowed(chain);
    // Counts up in storage, and calls itself.
    await chain.putCode(CONTRACTS[0], toBytes('0x5f546001015f555f5f5f5f5f305af1505f545f5260205ff3'));
    const budget = { gas: 2 ** 45, idleGas: Infinity, calls: Infinity };
    const { receipt } = await chain.transact({ from: SENDER, to: CONTRACTS[0], data: '0x', budget });
    expect(BigInt(receipt.data)).to.equal(1025n);
  });

  it('the fast engine, on the recordings', async () => {
    const paths = isThorough
      ? 'test/recordings'
      : ['test/recordings/directed.json', 'test/recordings/hostile/all-6.json'];
    let report;
    const compared = await withShadowedChains(async () => assertPassed((report = await replay(paths))));
    expect(compared).to.be.above(report.steps);
  });

  for (const [name, artifacts] of [
    ['the bundled build', async () => undefined],
    ['a build with a library and a constructor', relaidBuild],
  ]) {
    it(`the fast engine, on sequences generated for ${name}`, async () => {
      const options = { artifacts: await artifacts(), seed: 4, sequences: isThorough ? 40 : 2, workers: 1 };
      let report;
      const compared = await withShadowedChains(async () =>
        assertPassed((report = await run({ ...options, out: scratchFolder() }))),
      );
      expect(compared).to.be.above(report.steps);
    });
  }
});

describe('the plain engine', () => {
  it('checks just what the fast one does', async () => {
    const [fast, plain] = [{}, { engine: 'plain' }].map((options) =>
      run({ ...options, seed: 2, sequences: isThorough ? 12 : 1, workers: 1, out: scratchFolder() }),
    );
    const { verdict, steps, outcomes, invariants } = await fast;
    expect(verdict).to.equal('passed');
    expect(await plain).to.deep.include({ verdict, steps, outcomes, invariants, engine: 'plain' });
  });
});
