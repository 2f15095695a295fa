/** For each kind of symptom, a planted bug, a trace that shows it, and what an exported test must say. */
import { bugNamed } from '../../../tools/mutation/bugs/bug.ts';
import { variantOf, writtenBugs } from '../../../tools/mutation/bugs/index.ts';
import { insertBefore, remove, replace } from '../../../tools/solidity/edits.ts';
import type { Variant } from '../../../tools/solidity/variants.ts';
import { payload, step } from '../../harness/export/traces.ts';

export interface BugTrace {
  readonly variant: Variant;
  readonly steps: readonly object[];
  readonly message: RegExp;
}

// No top-level await: mocha would load a second copy of the model for this file, which garbles its source maps.
const bug = (name: string): Variant => variantOf(bugNamed(writtenBugs, name));

const DELAY = '172800';
const deposit = (token: string, id = '0'): object => step('module', 'escrow.createEscrow', '5', 'user1', token, id);
const payment = ['user1', '7', '0x', '0x0', '0x1'];
const schedule = step('admin', 'timelock.schedule', ...payment, DELAY);

export const bugTraces = {
  // Enough for warm slots, and too little for the cold ones that the second transaction meets.
  gasCap: {
    variant: { escrow: [replace('.validateAsset(', '.validateAsset{gas: amount == 5 ? 10_000 : 100_000}(')] },
    steps: [step('module', 'escrow.createEscrow', '6', 'user1', 'erc20', '0'), deposit('erc20')],
    message: /step 2, escrow.createEscrow: outcome differs/,
  },
  outcome: {
    variant: bug('anyone-creates-escrows'),
    steps: [step('outsider', 'escrow.createEscrow', '5', 'user1', 'erc20', '0')],
    message: /step 1, escrow.createEscrow: outcome differs.*ModuleNotRegistered.*Bytecode: returns \(1\)/,
  },
  log: {
    variant: bug('call-salt-not-emitted'),
    steps: [schedule],
    message: /step 1, timelock.schedule: log 2 differs.*CallSalt.*Bytecode: none/,
  },
  getter: {
    variant: bug('registration-wipes-latest-escrow'),
    steps: [deposit('bond', 'BOND_ID'), step('admin', 'escrow.registerModule', 'MARKETPLACE', 'outsider')],
    message: /step 2, escrow.registerModule: escrow.(getEscrow|escrows)\(1\) differs/,
  },
  reserve: {
    variant: bug('claim-keeps-reserve'),
    steps: [deposit('erc20'), step('module', 'escrow.claim', '1', '5', 'user2')],
    message: /step 2, escrow.claim: reserve\(ERC20, erc20, 0\) differs. Model: 0. Bytecode: 5/,
  },
  activeCount: {
    variant: bug('busy-caller-is-counted-down'),
    steps: [
      deposit('erc20'),
      step('admin', 'escrow.registerModule', 'FUZZ_ESCROW_TEST_MODULE', 'outsider'),
      step('outsider', 'escrow.createEscrow', '5', 'user1', 'erc20', '0'),
      step('outsider', 'escrow.withdraw', '1', '5'),
    ],
    message: /step 4, escrow.withdraw: activeEscrows\(\w+\) differs/,
  },
  wait: {
    variant: bug('ready-one-second-late'),
    steps: [schedule, { wait: '172799' }, { wait: '1' }],
    message: /step 3: timelock.(getOperationState|isOperationReady)\(\w+\) differs/,
  },
  ether: {
    variant: bug('msg-value-is-forwarded'),
    steps: [schedule, { wait: DELAY }, { ...step('admin', 'timelock.execute', ...payment), value: '9' }],
    message: /step 3, timelock.execute: ether\(\w+\) differs/,
  },
  reentrancy: {
    variant: bug('create-escrow-has-no-lock'),
    steps: [
      step('user1', 'quirky20.behave', '0', '0', '2'),
      step('user1', 'puppet.arm', ['escrow'], [payload('escrow.createEscrow', '1', 'user2', 'erc20', '0')], false),
      deposit('quirky20'),
    ],
    message: /step 3, escrow.createEscrow: log 2 differs. Model: puppet/,
  },
  deployment: {
    variant: bug('deployer-keeps-admin-role'),
    steps: [step('outsider', 'timelock.getMinDelay')],
    message: /deployment: timelock.hasRole\(0x0, \w+\) differs/,
  },
  revertingInitializer: {
    variant: { escrow: [insertBefore('_setFirstOwner(firstOwner);', 'assert(firstOwner == address(0));')] },
    steps: [step('outsider', 'escrow.nextEscrowId')],
    message: /deployment/,
  },
  openImplementation: {
    variant: { timelock: [{ ...remove('_disableInitializers();'), file: 'contracts/TimelockController.sol' }] },
    steps: [step('outsider', 'timelock.getMinDelay')],
    message: /deployment: anyone can initialize the timelock implementation/,
  },
} satisfies Record<string, BugTrace>;
