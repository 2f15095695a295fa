/**
 * Which release of OpenZeppelin a build comes from. Only declarations and messages count, and never what the code
 * does, so that a missing check or a missing `emit` cannot pass for an older release.
 */
import * as Hex from 'ox/Hex';
import type { Compiled } from '../../core/description.ts';
import { MESSAGES, MESSAGES_OF_4_0 } from './messages.ts';

/** The first of each run of releases that behave alike. */
export type Release = '3' | '4.0' | '4.1' | '4.6' | '4.8' | '4.9' | '5.0' | '5.1';

interface Declaration {
  readonly type?: string;
  readonly name?: string;
  readonly inputs?: readonly Declaration[];
  readonly outputs?: readonly Declaration[];
}

const ERROR_OF_5 =
  /^Timelock(UnexpectedOperationState|InsufficientDelay|UnexecutedPredecessor|InvalidOperationLength)$/;

const declarations = ({ abi }: Compiled): readonly Declaration[] => abi as readonly Declaration[];
const declared = (build: Compiled, name: string): Declaration | undefined =>
  declarations(build).find((entry) => entry.name === name);

export const declares = (build: Compiled, name: string): boolean => declared(build, name) !== undefined;

/** An optimizer may compute the last, short word of a message, but it keeps the first one whole. */
function says({ bytecode }: Compiled, message: string): boolean {
  return bytecode.includes(Hex.fromString(message.slice(0, 32)).slice(2));
}

function takesAdmin(build: Compiled): boolean {
  return declarations(build).some(
    ({ type, name, inputs = [] }) =>
      (type === 'constructor' || name === 'initialize') &&
      inputs.map((input) => input.type).join() === 'uint256,address[],address[],address',
  );
}

function releaseBefore5(build: Compiled): Release {
  if (declares(build, 'CallSalt')) return '4.9';
  // These names of parameters changed in 4.6 and 4.7.
  const isFrom46 = declared(build, 'hashOperationBatch')?.inputs?.[2]?.name === 'payloads';
  const isBefore47 = declared(build, 'isOperation')?.outputs?.[0]?.name === 'pending';
  if (isFrom46 || declares(build, 'CANCELLER_ROLE')) return takesAdmin(build) && !isBefore47 ? '4.8' : '4.6';
  if (declares(build, 'getRoleMember') && !declares(build, 'supportsInterface')) return '3';
  return says(build, MESSAGES_OF_4_0.noRole) && says(build, MESSAGES_OF_4_0.cannotGrant) ? '4.0' : '4.1';
}

export function releaseOf(build: Compiled): Release {
  const { errors } = build;
  // A 5.x timelock may keep the old role's name, or a message, but no earlier one has these errors.
  const looksOlder = declares(build, 'TIMELOCK_ADMIN_ROLE') || says(build, MESSAGES.notReady);
  if (looksOlder && !errors.some((error) => ERROR_OF_5.test(error))) return releaseBefore5(build);
  return errors.includes('FailedInnerCall') && !errors.includes('FailedCall') ? '5.0' : '5.1';
}
