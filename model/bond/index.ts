import { functionSignatures } from '../core/abi.ts';
import { defineContract } from '../core/contract.ts';
import { optionalOwnership } from '../shared/ownership.ts';
import { abi, optionalAbi } from './abi.ts';
import { generators } from './generators/index.ts';
import { bondGuarantees } from './guarantees.ts';
import { observation, state } from './observation.ts';
import { reverts } from './reverts.ts';
import * as rules from './rules.ts';

declare module '../core/abi-types.ts' {
  interface Abis {
    bond: typeof abi;
  }
}

declare module '../core/world.ts' {
  interface World {
    bond: rules.BondState;
  }
}

const STANDARD_TOKENS = ['erc20', 'erc721', 'erc1155'];

export const bond = defineContract<typeof abi, rules.BondState, rules.Rules>({
  abi,
  optional: [...functionSignatures(optionalAbi), ...optionalOwnership()],
  state,
  rules,
  reverts,
  alwaysReverts: ['initialize', 'setBondRegistry', 'setEntityRegistry'],
  invariants: bondGuarantees,
  observation,
  generators,
  traits: {
    lacks: (others) => others.some(({ contract, name }) => STANDARD_TOKENS.includes(contract) && name !== 'mint'),
  },
});
