/** Builds to test against. Each is a Foundry-layout folder in the cache, with all four replaceable contracts. */
import { findBug, variantOf } from '../../tools/mutation/bugs/index.ts';
import type { ProtocolContract } from '../../tools/solidity/bundled.ts';
import { compile } from '../../tools/solidity/compile.ts';
import { type Edit, insertAfter } from '../../tools/solidity/edits.ts';
import { cachedFolder } from '../../tools/solidity/folders.ts';
import { buildVariant } from '../../tools/solidity/variants.ts';
import { relaidTargets } from './contracts/relaid.ts';

/** Correct, but with another storage layout, a linked library and a constructor-style timelock. */
export async function relaidBuild(): Promise<string> {
  return cachedFolder(await compile(relaidTargets));
}

export async function bugBuild(name: string): Promise<string> {
  return buildVariant(variantOf(await findBug(name)));
}

export async function editedBuild(contract: ProtocolContract, edits: readonly Edit[]): Promise<string> {
  return buildVariant({ [contract]: edits });
}

/** Correct on its own, but the escrow's fields lie one slot further on, so an upgrade to it garbles the state. */
export async function shiftedLayoutBuild(): Promise<string> {
  return editedBuild('escrow', [insertAfter('struct EscrowStorage {', 'uint256 addedInFront;')]);
}
