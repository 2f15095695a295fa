/** Which function a message reaches. Where a real build may have one that the model lacks, it refuses to guess. */
import { type AbiFunction, functions, functionsOf } from './abi/catalog.ts';
import type { ContractName } from './names.ts';
import { NotModelled, revertWithoutData } from './revert.ts';
import type { World } from './world.ts';

/** The one selector that is agreed to exist nowhere. */
export const UNKNOWN_SELECTOR = '0xdeadbeef';

function namesOf(list: readonly AbiFunction[]): ReadonlySet<string> {
  return new Set(list.flatMap((fn) => [fn.signature, fn.selector]));
}

const STANDARD_TOKENS: readonly ContractName[] = ['erc20', 'erc721', 'erc1155'];
const tokenFunctions = namesOf(functions.filter((fn) => STANDARD_TOKENS.includes(fn.contract) && fn.name !== 'mint'));
const worldFunctions = namesOf(functions.filter((fn) => fn.name !== 'supportsInterface'));
const erc20Approve = namesOf(functions.filter((fn) => fn.label === 'erc20.approve'));

/** Whether the contract certainly has no such function, given that the model has none. */
function isKnownToLack(contract: ContractName, wanted: string): boolean {
  if (wanted === UNKNOWN_SELECTOR) return true;
  switch (contract) {
    case 'escrow':
    case 'timelock':
    case 'assets':
      return false;
    case 'bond':
      return tokenFunctions.has(wanted);
    case 'erc721':
      return worldFunctions.has(wanted) && !erc20Approve.has(wanted);
    default:
      // Our own fixtures. Some have functions that the model leaves out, but none by a name that it knows.
      return worldFunctions.has(wanted);
  }
}

/** The function with that signature or selector. Reverts without data if the contract is known to lack it. */
export function findFunction(world: World, contract: ContractName, wanted: string): AbiFunction {
  const fn = functionsOf[contract].get(wanted);
  if (fn === undefined) {
    if (isKnownToLack(contract, wanted)) revertWithoutData();
    throw new NotModelled(`the model does not cover ${wanted} on ${contract}, which a real build may have`);
  }
  if (fn.name === 'initialize' && world.variant.constructed.includes(contract)) revertWithoutData();
  if (contract === 'timelock' && world.variant.lacks.includes(fn.signature))
    throw new NotModelled(`this build has no ${fn.label}`);
  if ((contract === 'escrow' || contract === 'timelock') && fn.name !== 'initialize' && !world[contract].initialized) {
    throw new NotModelled(`what ${fn.label} does before ${contract}.initialize is not specified`);
  }
  return fn;
}
