import type { ShrinkingHints } from '../core/shrinking.ts';
import { known } from '../core/system.ts';
import type { Value } from '../core/values.ts';
import { accounts, USUAL_DELAY } from '../names.ts';
import { operationId } from './operations.ts';

const ABOUT_OPERATION = /^timelock\.(schedule|execute|hashOperation)(Batch)?$/;

export const shrinking: ShrinkingHints = {
  idOf: ({ fn, args }) => (ABOUT_OPERATION.test(fn.label) ? operationId(args) : undefined),

  *simplerForms({ fn, args }, system) {
    if (!ABOUT_OPERATION.test(fn.label)) return;
    if (typeof args[2] === 'string' && args[2] !== '0x')
      yield (call) => ({ fn: call.fn, args: call.args.with(0, accounts.user1).with(2, '0x') });
    if (args.slice(0, 3).every((list) => Array.isArray(list) && list.length === 1))
      yield (call) => ({
        fn: known(system.functions, call.fn.label.replace('Batch', '')),
        args: call.args.flat() as Value[],
      });
  },

  partOf: ({ type, name = '' }) => (type === 'uint256' && /delay/i.test(name) ? 'seconds' : undefined),
  preferred: (part) => (part === 'seconds' ? [0n, 1n, 2n, USUAL_DELAY] : undefined),
};
