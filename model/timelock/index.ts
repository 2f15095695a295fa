/** The description of OpenZeppelin's TimelockController: all that Lockstep knows about it. */
import { defineContract } from '../core/contract.ts';
import { RECEIVER_HOOKS } from '../shared/receiver-abi.ts';
import { abi } from './abi.ts';
import { display } from './display.ts';
import { generators } from './generators/index.ts';
import { stories } from './generators/stories.ts';
import { timelockGuarantees } from './guarantees.ts';
import { timelockInvariants } from './invariants.ts';
import { observation, state } from './observation.ts';
import { reverts } from './reverts.ts';
import { ROLE_GETTERS, ROLE_RULES } from './roles.ts';
import * as rules from './rules.ts';
import { shrinking } from './shrinking.ts';
import { unsupported, variantsOf } from './versions/index.ts';

declare module '../core/abi-types.ts' {
  interface Abis {
    timelock: typeof abi;
  }
}

declare module '../core/world.ts' {
  interface World {
    timelock: rules.TimelockState;
  }
}

export type Timelock = ReturnType<typeof defineContract<typeof abi, rules.TimelockState, rules.Rules>>;

export const timelock: Timelock = defineContract<typeof abi, rules.TimelockState, rules.Rules>({
  abi,
  optional: [
    ...RECEIVER_HOOKS,
    ...ROLE_GETTERS.map((label) => label.replace('timelock.', '')),
    'getRoleAdmin',
    'supportsInterface',
  ],
  state,
  rules,
  reverts,
  invariants: [...timelockInvariants, ...timelockGuarantees(ROLE_RULES)],
  observation,
  generators: { ...generators, stories },
  shrinking,
  traits: { relays: true, canSend: true, awaitsInitializer: true, display },
  variants: (build) => variantsOf(timelock, build),
  unsupported,
});
