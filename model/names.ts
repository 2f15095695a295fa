/** The named accounts, contracts and constants of the world. Traces refer to these, so none may ever change. */
import type { Address } from './core/values.ts';

/** Accounts have no code. */
export const accounts = {
  zero: '0x0000000000000000000000000000000000000000',
  user1: '0x0000000000000000000000000000000000010000',
  user2: '0x0000000000000000000000000000000000020000',
  user3: '0x0000000000000000000000000000000000030000',
  admin: '0x00000000000000000000000000000000000a0000',
  issuer: '0x00000000000000000000000000000000000b0000',
  module: '0x00000000000000000000000000000000000c0000',
  outsider: '0x00000000000000000000000000000000000d0000',
  marketplace: '0x00000000000000000000000000000000000e0000',
  orderbook: '0x00000000000000000000000000000000000f0000',
} as const satisfies Record<string, Address>;

/** Each contract is the first creation of its own deployer, so its address does not depend on any bytecode. */
export const contracts = {
  registry: '0x47d0e4af03e75ac423c8957867aa8e2eb4a4056e',
  assets: '0x54d06f24ddd0fb8f1f439fda8015df37a44dc279',
  escrow: '0xe4d084cd7e70a61a78ca84aa44072a5d36070338',
  timelock: '0x20ba8e0546207fd4a4a133abe2ae6e18c22321f8',
  bond: '0xaf87fd16609279a457e922e55c5d4de28dac6bac',
  erc20: '0x95381da9510f6b511bd4d699ace5c32bc84b26a0',
  erc721: '0x969ef1b977909bd7ff6787341bd520b9869a04d5',
  erc1155: '0x2e85dd3706297732f323d59f32b9e58db600aeae',
  quirky20: '0x22630269db8603ee63d70b80aa16a01492cca2f0',
  quirky721: '0x8640b16e802d1d14990f399ddc52e5510bb6f814',
  quirky1155: '0x4db66f2c953bd005be6adbd28dd7645d133ee717',
  quirky6909: '0xc7cbc65e27c3ba78479789cd414dd5d1c4ed0288',
  puppet: '0x35c149320d45af9c97a4e8fd75a1ed93245c2141',
  validator: '0x4b785ebfaf26f4208905254ae7b8ed801830f7ce',
  impostor: '0xfb338aecbf7c01e3a50769068da6b1a62d3865a2',
  weird: '0xe0d0f30b4ea2e895ecbb00f48f78f18080acb3de',
  weirdAlias: '0xadd6e7eb42b4da35c8f77a9bb65927a5438b3f5a',
} as const satisfies Record<string, Address>;

export const constants = {
  MAX: '0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff',
  BOND_ID: '0x7ee9268c5383164021eb6aa05348c4d221cc6cb51eac1df128de65ec58a12efb',
  FUZZ_ESCROW_TEST_MODULE: '0x1ecba9787c4f06ef507a56eabdf402c9c64c31de94b518f97e036c93e0706ad1',
  MARKETPLACE: '0x5b577a23637c13751ced46fd085304741466978bcfbb8d8caed77b00e4d78c2c',
  ORDERBOOK_MARKETPLACE: '0x0d87e55659f9220117c1774c9118547d40f35be7e53fb1cb2ef62ef9a14d840d',
  PROPOSER_ROLE: '0xb09aa5aeb3702cfd50b6b62bc4532604938f21248a27a1d5ca736082b6819cc1',
  EXECUTOR_ROLE: '0xd8aa0f3194971a2a116679f7c2090f6939c8d4e01a2a8d7e41d55e5351469e63',
  CANCELLER_ROLE: '0xfd643c72710c63c0180259aba6b2d05451e3591a24e58b62239378085726f783',
  TIMELOCK_ADMIN_ROLE: '0x5f58e3a2316349923ce3780f8d587db2d72378aed66a8261c916544fa6846ca5',
} as const;

export const BOND_ID = BigInt(constants.BOND_ID);
export const TEST_MODULE_TYPE = constants.FUZZ_ESCROW_TEST_MODULE;
/** The timelock's first minimum delay: two days. */
export const USUAL_DELAY = 172_800n;

/** The accounts that start with tokens. */
export const users: readonly Address[] = [accounts.user1, accounts.user2, accounts.user3];
export const PEOPLE: readonly Address[] = Object.values(accounts).filter((account) => account !== accounts.zero);
