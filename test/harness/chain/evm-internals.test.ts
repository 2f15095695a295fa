import fs from 'node:fs';
import { createEVM } from '@ethereumjs/evm';
import { expect } from 'chai';
import fc from 'fast-check';
import { Chain } from '../../../harness/chain/chain.ts';
import { toBytes } from '../../../harness/chain/bytes.ts';
import { contracts, MAX_UINT } from '../../../model/index.ts';
import { toBytes32 } from '../../../model/values.ts';

const manifest = (folder) => JSON.parse(fs.readFileSync(`${folder}/package.json`, 'utf8'));
const MOVED = 'The internals of @ethereumjs/evm may have moved. Review harness/chain/evm-internals.ts.';

describe("the EVM's internals", () => {
  it('are those of the pinned version', () => {
    expect(manifest('.').dependencies['@ethereumjs/evm'], MOVED).to.equal('10.1.3');
    expect(manifest('node_modules/@ethereumjs/evm').version, MOVED).to.equal('10.1.3');
  });

  it('have every member that the fast path uses', async () => {
    const evm = await createEVM();
    const { interpreter } = (await evm.runCode({ code: new Uint8Array() })).runState;
    const state = interpreter._runState;
    expect(evm, MOVED).to.include.keys('_opcodeMap', '_block', '_tx');
    expect(evm._opcodeMap[0x01], MOVED).to.have.keys('opcodeInfo', 'opHandler', 'gasHandler');
    expect(interpreter, MOVED).to.include.keys('_env', '_result');
    expect(interpreter._result, MOVED).to.include.keys('logs', 'returnValue', 'selfdestruct');
    expect(state.stack, MOVED).to.include.keys('_len');
    expect(state.memory._store, MOVED).to.have.length(8192);
    // A reused interpreter is reset field by field, so a new field must be noticed.
    expect(state, MOVED).to.have.keys(
      ...[
        'programCounter',
        'opCode',
        'memory',
        'memoryWordCount',
        'highestMemCost',
        'stack',
        'code',
        'validJumps',
        'cachedPushes',
      ],
      ...[
        'stateManager',
        'blockchain',
        'env',
        'shouldDoJumpAnalysis',
        'interpreter',
        'gasRefund',
        'gasLeft',
        'stateGasSpilled',
        'returnBytes',
      ],
    );
    for (const method of ['_getValidJumpDestinations', 'runStep', 'finish', 'revert', 'useGas'])
      expect(interpreter, MOVED).to.respondTo(method);
  });

  it('behave on the fast path as on the plain one, for random programs of the tuned opcodes', async () => {
    const operand = fc.oneof(fc.bigInt(0n, 70n), fc.bigInt(0n, 70n), fc.bigInt(8150n, 8200n), fc.bigInt(0n, MAX_UINT));
    const opcode = fc.constantFrom(
      '51',
      '52',
      '52',
      '53',
      '54',
      '55',
      '35',
      '20',
      '37',
      '39',
      '33',
      '30',
      '31',
      '47',
      '59',
      '5e',
      '5c',
      '5d',
      'a1',
      '56',
      'fd',
    );
    const instruction = fc.tuple(fc.array(operand, { minLength: 3, maxLength: 3 }), opcode);
    const [fast, plain] = [await Chain.create('fast'), await Chain.create('plain')];
    const endings = new Set();
    await fc.assert(
      fc.asyncProperty(fc.array(instruction, { maxLength: 6 }), async (program) => {
        // Each instruction's result is logged, and at the end all memory is returned.
        const body = program.map(
          ([operands, op]) => `${operands.map((word) => `7f${toBytes32(word).slice(2)}`).join('')}${op}5f90805f5fa1`,
        );
        const code = toBytes(`0x5f${body.join('')}595ff3`);
        const [actual, expected] = await Promise.all(
          [fast, plain].map((chain) =>
            chain.inspect(async (sandbox) => {
              await sandbox.replaceCode(contracts.puppet, code);
              return sandbox.call(contracts.timelock, contracts.puppet, `0x${'a1b2c3'.repeat(15)}`);
            }),
          ),
        );
        expect(actual.answer).to.deep.equal(expected.answer);
        endings.add(expected.answer.halt ?? expected.answer.ok);
      }),
      { seed: 1, numRuns: 400 },
    );
    expect([...endings]).to.include.members([true, false, 'out of gas', 'invalid JUMP']);
  });
});
