import fs from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { assertPassed, replay, run } from '../../../harness/index.ts';
import { parseEntry } from '../../../model/core/abi.ts';
import { argumentsIn, encodeCall } from '../../../model/core/coding.ts';
import { encodeWith } from '../../../model/core/encoding.ts';
import { addMember, insertBefore } from '../../../tools/solidity/edits.ts';
import { editedBuild } from '../../support/builds.ts';
import { rejection, scratchFolder, traceFile } from '../../support/scratch.ts';

const deposit = { from: 'module', call: 'escrow.createEscrow', args: ['10', 'user1', 'erc20', '0'] };
const withdraw = { from: 'module', call: 'escrow.withdraw', args: ['1', '1'] };
const claim = { from: 'module', call: 'escrow.claim', args: ['1', '1', 'user2'] };
const retire = { from: 'admin', call: 'escrow.setAssetManager', args: ['assets'] };

/** Each slip needs one thing of a step, and shows in one function. */
const picky = () =>
  editedBuild('escrow', [
    addMember('bool transient used;'),
    insertBefore(
      '_payOut(escrow, amount, escrow.depositor);',
      `require(!used); used = true;
       require(block.chainid != 4242 && block.number != 77);
       if (gasleft() < 30_000) return;`,
    ),
    insertBefore(
      '_payOut(escrow, amount, beneficiary);',
      'require(msg.data.length == 100 && tx.origin != address(0xa0000));',
    ),
  ]);

describe('how a call is sent', () => {
  const cases = {
    sameTransaction: [withdraw, { ...withdraw, sameTransaction: true }],
    gas: [{ ...withdraw, gas: '45000' }],
    chainId: [{ wait: '0', chainId: '4242' }, withdraw],
    blocks: [{ wait: '0', blocks: '76' }, withdraw],
    origin: [{ ...claim, origin: 'admin' }],
    'the origin of the same transaction': [retire, { ...claim, sameTransaction: true }],
    trailing: [{ ...claim, trailing: '0x01' }],
  };

  for (const [name, steps] of Object.entries(cases)) {
    it(`changes nothing on a correct build, and shows a slip on both engines: ${name}`, async () => {
      const file = traceFile([deposit, ...steps]);
      assertPassed(await replay(file));
      for (const engine of ['fast', 'plain']) {
        const { failures } = await replay(file, { artifacts: await picky(), engine });
        expect(failures[0]).to.include({ step: steps.length + 1, confirmed: true });
      }
    });
  }

  it('hides those slips when it is ordinary', async () => {
    assertPassed(
      await replay(traceFile([deposit, withdraw, withdraw, { wait: '1' }, retire, claim]), {
        artifacts: await picky(),
      }),
    );
  });

  it('lets a call fail whole for want of gas, and has the decoder refuse dirty or short calldata', async () => {
    const refused = { expect: { reverts: '' } };
    const untouched = { ...withdraw, args: ['1', '11'], expect: { reverts: 'EscrowManager__InsufficientBalance' } };
    const steps = [
      deposit,
      { ...withdraw, gas: '20000' },
      { ...claim, dirty: 2, ...refused },
      { ...claim, cut: 99, ...refused },
    ];
    assertPassed(await replay(traceFile([...steps, untouched, { ...withdraw, args: ['1', '10'] }])));
  });

  it('is not judged as a call of the function if its raw calldata is cut short or dirty', async () => {
    const cutShort = `0x134008d3${'00'.repeat(96)}`;
    const sweep = parseEntry('function sweep(uint8, address, uint256, uint256, address)');
    const tooWide = `${sweep.selector}${['101', '0', '0', '1', '1'].map((word) => word.padStart(64, '0')).join('')}`;
    const steps = [
      { from: 'user1', call: 'timelock', trailing: cutShort },
      { from: 'user1', call: 'puppet.perform', args: ['timelock', '0', cutShort] },
      { from: 'admin', call: 'escrow', trailing: tooWide },
      { from: 'user1', call: 'puppet.perform', args: ['escrow', '0', tooWide] },
    ];
    assertPassed(await replay(traceFile(steps)));
  });

  for (const [step, cause] of [
    [{ ...claim, gas: '16777217' }, 'gas: 16777217 is more than the limit'],
    [{ ...claim, origin: 'admin', sameTransaction: true }, 'origin: a call in the same transaction'],
    [{ ...claim, dirty: 0 }, 'args[0] of claim has no unused bits'],
    [{ ...claim, cut: 100 }, 'is cut only after the selector'],
    [{ wait: '1', blocks: `${2n ** 48n}` }, 'would not fit in 48 bits'],
  ]) {
    it(`is refused with "${cause}"`, async () => {
      expect((await rejection(replay(traceFile([deposit, step])))).message)
        .to.include('step 2')
        .and.to.include(cause);
    });
  }

  it('is shrunk to what a failure needs', async () => {
    const artifacts = await editedBuild('escrow', [
      insertBefore('_payOut(escrow, amount, beneficiary);', 'require(block.chainid != 4242);'),
    ]);
    const [{ trace }] = (
      await run({ artifacts, suite: 'escrow', seed: 1, sequences: 30, workers: 1, out: scratchFolder() })
    ).failures;
    const { steps } = JSON.parse(fs.readFileSync(trace, 'utf8'));
    expect(steps.map(({ from, call, args, wait, ...options }) => options)).to.have.deep.members([
      {},
      {},
      { chainId: '4242' },
    ]);
  });

  it('may leave gaps between the values, which still decode as they were', () => {
    const fn = parseEntry('function f(uint256 a, bytes[] b, (address, bytes) c, uint8[2] d)');
    const bytes = fc.uint8Array({ maxLength: 40 }).map((data) => `0x${Buffer.from(data).toString('hex')}`);
    const property = fc.property(fc.array(bytes, { maxLength: 3 }), bytes, fc.bigInt(0n, 70n), (list, data, gap) => {
      const args = [7n, list, [`0x${'11'.repeat(20)}`, data], [1n, 2n]];
      const encoded = encodeWith(fn, args, { gap });
      expect(argumentsIn(fn, encoded)).to.deep.equal(args);
      expect(encoded === encodeCall(fn, args)).to.equal(gap === 0n);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
