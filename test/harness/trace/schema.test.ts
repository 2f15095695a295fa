import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Ajv, type ValidateFunction } from 'ajv';
import { expect } from 'chai';
import fc from 'fast-check';
import { deuss, formatTrace } from '../../../harness/index.ts';
import { findTraces } from '../../../harness/trace/read.ts';
import { traceJsonSchema } from '../../../harness/trace/schema.ts';
import * as arbitrary from './arbitraries.ts';

describe('the trace schema', () => {
  let validate: ValidateFunction;
  before(() => {
    validate = new Ajv({ strictTypes: true, strictTuples: true, code: { optimize: false }, inlineRefs: false }).compile(
      traceJsonSchema(deuss),
    );
  });

  function expectValid(text: string): void {
    expect(validate(JSON.parse(text)), JSON.stringify(validate.errors)).to.equal(true);
  }

  it('is published as it is generated', () => {
    const file = new URL('../../../trace.schema.json', import.meta.url);
    if (process.env.UPDATE_SCHEMA) fs.writeFileSync(file, `${JSON.stringify(traceJsonSchema(deuss), undefined, 2)}\n`);
    const published: unknown = JSON.parse(fs.readFileSync(file, 'utf8'));
    expect(published, 'trace.schema.json is stale: run this test with UPDATE_SCHEMA=1').to.deep.equal(
      traceJsonSchema(deuss),
    );
  });

  it('accepts every recording', () => {
    for (const file of findTraces([fileURLToPath(new URL('../../recordings', import.meta.url))]))
      expectValid(fs.readFileSync(file, 'utf8'));
  });

  it('accepts whatever the writer writes', () => {
    fc.assert(
      fc.property(arbitrary.trace, (trace) => expectValid(formatTrace(trace))),
      { seed: 4 },
    );
  });

  it('flags misspelt keys and names, and wrong arguments', () => {
    const owner = { from: 'admin', call: 'escrow.owner' };
    const steps = [
      { ...owner, valeu: '1' },
      { ...owner, from: 'admn' },
      { ...owner, args: ['1'] },
      { ...owner, call: 'escrow.rolesOf' },
      { ...owner, call: 'escrow.rolesOf', args: ['1'] },
      { ...owner, expect: { returns: [] } },
      { ...owner, expect: { reverts: 'Panic', args: [] } },
      { wait: 1.5 },
    ];
    for (const step of steps)
      expect(validate({ format: 'lockstep-trace/1', steps: [step] }), JSON.stringify(step)).to.equal(false);
  });
});
