/** An asset is one kind of thing that can be escrowed: a token, a token id, and the standard it is moved by. */
import { contracts } from './names.ts';
import { revertWithoutData } from './revert.ts';
import { type Address } from './values.ts';

export const NONE = 0n;
export const ERC20 = 1n;
export const ERC721 = 2n;
export const ERC1155 = 3n;
export const ERC6909 = 4n;

export interface Asset {
  readonly type: bigint;
  readonly token: Address;
  readonly id: bigint;
}

export type AssetKey = [type: bigint, token: Address, id: bigint];

export function assetKey({ type, token, id }: Asset): AssetKey {
  return [type, token, id];
}

/** Solidity refuses a number outside an enum while it decodes the arguments, before any other check. */
export function decodeAssetType(type: bigint): void {
  if (type > ERC6909) revertWithoutData();
}

/** The standard that each token really follows, whatever the asset manager lists it as. */
export const trueTypes: ReadonlyMap<Address, bigint> = new Map([
  [contracts.bond, ERC6909],
  [contracts.erc20, ERC20],
  [contracts.erc721, ERC721],
  [contracts.erc1155, ERC1155],
  [contracts.quirky20, ERC20],
  [contracts.quirky721, ERC721],
  [contracts.quirky1155, ERC1155],
  [contracts.quirky6909, ERC6909],
]);

export const quirkyTokens = ['quirky20', 'quirky721', 'quirky1155', 'quirky6909'] as const;
export type QuirkyName = (typeof quirkyTokens)[number];

const quirkyAddresses = new Set<Address>(quirkyTokens.map((name) => contracts[name]));

export function isQuirky(token: Address): boolean {
  return quirkyAddresses.has(token);
}

/** The asset names a token under its true standard, with an id that the standard allows. */
export function isTrueAsset({ type, token, id }: Asset): boolean {
  return trueTypes.get(token) === type && (type !== ERC20 || id === 0n);
}
