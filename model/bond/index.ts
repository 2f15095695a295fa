import { defineContract } from '../core/contract.ts';
import { Mapping } from '../core/mapping.ts';
import { query } from '../core/observation.ts';
import { ZERO_ADDRESS } from '../core/values.ts';
import { BOND_ID } from '../names.ts';
import { initializable } from '../shared/initializable.ts';
import { unseenOwnership } from '../shared/ownership.ts';
import { abi } from './abi.ts';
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
  rules,
  state: {
    ...initializable,
    ...unseenOwnership,
    issuer: { initial: ZERO_ADDRESS, shownBy: [] },
    protectedCustody: { initial: ZERO_ADDRESS, shownBy: [] },
    paused: { initial: false, shownBy: 'paused' },
    pausedIds: { initial: new Mapping(false), shownBy: 'isTokenPaused' },
    balances: { initial: new Mapping(0n), shownBy: 'balanceOf' },
    frozen: { initial: new Mapping(0n), shownBy: 'frozenBalanceOf' },
    supply: { initial: new Mapping(0n), shownBy: [] },
    allowances: { initial: new Mapping(0n), shownBy: 'allowance' },
    operators: { initial: new Mapping(false), shownBy: 'isOperator' },
  },
  traits: {
    lacks: (others) => others.some(({ contract, name }) => STANDARD_TOKENS.includes(contract) && name !== 'mint'),
  },
  observation: {
    watch: ({ system }) => [
      query('bond.paused'),
      ...Array.from(system.addresses.values(), (holder) => query('bond.balanceOf', holder, BOND_ID)),
    ],
  },
  generators: { derive: false },
});
