/** How reports write the timelock's values. */
import { typesOf } from '../core/abi.ts';
import type { DisplayHints } from '../core/description.ts';
import type { Hex } from '../core/values.ts';
import { operationId } from './operations.ts';

const STATES = ['Unset', 'Waiting', 'Ready', 'Done'];
/** A subclass's own functions often take an operation in the same way. */
const TAKES_OPERATION = /^\((address,uint256,bytes|address\[],uint256\[],bytes\[]),bytes32,bytes32[,)]/;

export const display: DisplayHints = {
  durations: /(delay|duration|period)_?$/i,
  enums: { getOperationState: STATES },
  sets: { expectedStates: STATES },
  ids: {
    prefix: 'op',
    calledWith: (fn, args) => (TAKES_OPERATION.test(typesOf(fn)) ? operationId(args) : undefined),
    announcedBy: (event, [id]) => (event === 'CallScheduled' ? (id as Hex) : undefined),
  },
};
