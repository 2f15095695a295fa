import { expect } from 'chai';
import fc from 'fast-check';
import { toBytes } from '../../../harness/chain/bytes.ts';
import { Chain } from '../../../harness/chain/chain.ts';
import { CONTRACTS, push } from './programs.ts';

const NOW = 100n;
const HORIZON = 60n;
const [GETTER] = CONTRACTS;

/** Code that leaves one word on the stack. */
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      fc.constant('42'),
      fc.constant('42'),
      fc.bigInt(0n, 160n).map(push),
      fc.constantFrom(push(127n), push(7n)),
    ),
    fc
      .tuple(
        tie('expression'),
        tie('expression'),
        fc.constantFrom('', '90', '81'),
        fc.constantFrom('01', '03', '10', '11', '14', '16', '04', '12'),
      )
      .map(([a, b, shuffle, op]) => `${a}${b}${shuffle}${op}${shuffle === '81' ? '9050' : ''}`),
    fc.tuple(tie('expression'), fc.constantFrom('15', '5f525f51', '19')).map((parts) => parts.join('')),
  ),
}));

describe("a getter's answer", () => {
  let chain;
  const read = () => chain.inspect((sandbox) => sandbox.view(GETTER, '0x'));
  async function deploy(code) {
    await chain.rewind();
    await chain.putCode(GETTER, toBytes(`0x${code}5f5260205ff3`));
    return read();
  }

  before(async () => {
    chain = await Chain.create('fast', NOW);
    await chain.mark();
  });

  it('never changes before its expiry', async () => {
    let lasting = 0;
    const comparison = fc.tuple(expression, expression, fc.constantFrom('10', '11', '14'));
    const property = fc.asyncProperty(fc.noBias(comparison), async (parts) => {
      const { answer, expiry = NOW + HORIZON } = await deploy(parts.join(''));
      lasting += Number(expiry > NOW + 1n && expiry < NOW + HORIZON);
      while (chain.timestamp + 1n < expiry && chain.timestamp < NOW + HORIZON) {
        chain.wait(1n);
        expect((await read()).answer, `at ${chain.timestamp}`).to.deep.equal(answer);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 1500 });
    expect(lasting).to.be.above(30);
  });

  it('lasts until the deadline that it compares the time with', async () => {
    expect((await deploy(`42${push(500n)}11`)).expiry).to.equal(500n);
    expect((await deploy(`${push(30n)}4203${push(500n)}11`)).expiry).to.equal(530n);
    expect((await deploy(`42${push(50n)}11`)).expiry).to.be.above(2n ** 64n);
  });

  it('lasts for one block if it looks at the block number', async () => {
    expect((await deploy(`43${push(500n)}11`)).expiry).to.be.at.most(NOW);
  });
});
