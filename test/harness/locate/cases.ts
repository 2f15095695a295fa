/** One escrow and one timelock with many bugs, a trace for each bug, and the places that a report must give. */
import fs from 'node:fs';
import { expect } from 'chai';
import { type Failure, replay, type ReplayOptions } from '../../../harness/index.ts';
import { addMember, editedTarget, insertAfter, insertBefore, remove, replace } from '../../../tools/solidity/edits.ts';
import { traceFile } from '../../support/scratch.ts';
import { payload, step } from '../export/traces.ts';

export const buggyEscrow = editedTarget('escrow', [
  // Solc counts bytes, and not characters.
  insertBefore('/// @title EscrowManager', `// ${'€😀'.repeat(40)}`),
  remove('if (amount > escrow.amount) revert EscrowManager__InsufficientBalance();'),
  replace('address newAssetManager) external onlyRoles(ADMIN)', 'address newAssetManager) external'),
  replace('Claimed(escrowId, beneficiary,', 'Claimed(escrowId, escrow.depositor,'),
  remove('emit ModuleDeactivated(moduleType, moduleAddress);'),
  remove('delete $.authorized[moduleType][moduleAddress];'),
  insertAfter('$.activeEscrows[msg.sender] += 1;', 'if (amount == 71) {\n$.escrows[escrowId].tokenId = 9;\n}'),
  insertAfter('$.activeEscrows[msg.sender] += 1;', 'if (amount == 72) {\n$.activeEscrows[msg.sender] += 2;\n}'),
  insertBefore('escrow.amount -= amount;', 'if (amount == 13) {\nrevert EscrowManager__ZeroAmount(); // twin\n}'),
  insertBefore('escrow.amount -= amount;', 'require(amount != 14, "unlucky");\nrequire(amount != 15, "unlucky");'),
  insertBefore('escrow.amount -= amount;', 'require(amount != 16, "unlucky");'),
  addMember('function drain(address token, uint256 amount) external {\nIERC20(token).transfer(msg.sender, amount);\n}'),
  replace('IERC20(token).safeTransfer(to, amount);', 'IERC20(token).safeTransfer(to, amount == 17 ? 1 : amount);'),
  addMember('function join() external {\n_register(MARKETPLACE_MODULE, msg.sender);\n}'),
]);

export const buggyTimelock = editedTarget('timelock', [
  replace('timestamp > block.timestamp', 'timestamp >= block.timestamp'),
  insertAfter('function updateDelay(uint256 newDelay) public virtual {', 'require(newDelay != 5, "five");'),
  replace(
    '$._timestamps[id] = block.timestamp + delay;',
    '$._timestamps[id] = block.timestamp + delay + (delay == 200_000 ? 1 : 0);',
  ),
]);

const deposit = (amount: number): object => step('module', 'escrow.createEscrow', `${amount}`, 'user1', 'erc20', '0');
const withdraw = (amount: number): object[] => [deposit(20), step('module', 'escrow.withdraw', '1', `${amount}`)];
const operation = ['timelock', '0', payload('timelock.updateDelay', '5'), '0x0', '0x0'];
const schedule = (delay: number): object => step('admin', 'timelock.schedule', ...operation, `${delay}`);
const module = ['MARKETPLACE', 'outsider'];

/** An action, a piece of the line, and the functions of the stack, without their contracts. */
type Expected = readonly [action: string, text: string, ...stack: string[]];

export const CASES: Record<string, { readonly steps: readonly object[]; readonly places: readonly Expected[] }> = {
  'an underflow': {
    steps: withdraw(21),
    places: [
      ['reverted', 'escrow.amount -= amount;', '_payOut', 'withdraw'],
      ['reverts', "tx.revert('EscrowManager__InsufficientBalance')", 'escrowToDrawOn', 'withdraw'],
    ],
  },
  'a revert that has a twin': {
    steps: withdraw(13),
    places: [
      ['reverted', '// twin', '_payOut', 'withdraw'],
      ['rule', 'export function withdraw(', 'withdraw'],
    ],
  },
  ...Object.fromEntries(
    [14, 15, 16].map((amount) => [
      `the require of ${amount}, among others with its message`,
      { steps: withdraw(amount), places: [['reverted', `amount != ${amount}`, '_payOut', 'withdraw']] },
    ]),
  ),
  'a wrong payment': {
    steps: withdraw(17),
    places: [['logs', 'tx.call(token', 'move', 'payOut', 'withdraw']],
  },
  'a missing check': {
    steps: [step('outsider', 'escrow.setAssetManager', 'user1')],
    places: [
      ['no check', 'function setAssetManager(', 'setAssetManager'],
      ['reverts', 'Unauthorized', 'onlyRole', 'setAssetManager'],
    ],
  },
  'a wrong event': {
    steps: [deposit(20), step('module', 'escrow.claim', '1', '5', 'user2')],
    places: [
      ['logged', 'emit Claimed(', 'claim'],
      ['logs', "tx.emit('Claimed'", 'claim'],
    ],
  },
  'a missing event and a missing write': {
    steps: [step('admin', 'escrow.registerModule', ...module), step('admin', 'escrow.deactivateModule', ...module)],
    places: [
      ['no log', 'function deactivateModule(', 'deactivateModule'],
      ['logs', "tx.emit('ModuleDeactivated'", 'deactivateModule'],
      ['no write', 'function deactivateModule(', 'deactivateModule'],
      ['read', 'authorized[moduleType][moduleAddress]', 'isAuthorizedModule'],
      ['writes', 'state.moduleTypes.set(module, ZERO_BYTES32)', 'deactivateModule'],
    ],
  },
  'a wrong field of a record': {
    steps: [deposit(71)],
    places: [
      ['wrote', 'tokenId = 9', 'createEscrow'],
      ['writes', 'state.escrows.set(', 'createEscrow'],
    ],
  },
  'a wrong counter that has no getter': {
    steps: [deposit(72)],
    places: [
      ['wrote', '+= 2', 'createEscrow'],
      ['writes', 'state.active.set(', 'createEscrow'],
    ],
  },
  'a payment that breaks an invariant': {
    steps: [deposit(20), step('outsider', 'escrow.drain', 'erc20', '5')],
    places: [['wrote', '.transfer(msg.sender', 'drain']],
  },
  'a write that breaks a guarantee': {
    steps: [step('outsider', 'escrow.join')],
    places: [
      ['wrote', '$.authorized[moduleType][moduleAddress] = true', '_register', 'join'],
      ['claim', 'ESCR-MODULES', 'ESCR-MODULES'],
    ],
  },
  'a wrong write in a base contract': {
    steps: [schedule(200_000)],
    places: [['wrote', '$._timestamps[id] =', '_schedule', 'schedule']],
  },
  'a getter that is wrong after a wait': {
    steps: [schedule(172_800), { wait: '172800' }],
    places: [['read', 'return OperationState.Waiting', 'getOperationState']],
  },
  'a revert in a nested call': {
    steps: [schedule(172_800), { wait: '172801' }, step('admin', 'timelock.execute', ...operation)],
    places: [
      ['reverted', 'newDelay != 5', 'updateDelay', '_execute', 'execute'],
      ['rule', 'export function updateDelay(', 'updateDelay'],
    ],
  },
};

/** @param lineIn The text of a line of Solidity, read without Lockstep's help. */
export function expectPlaces(
  { places }: Failure,
  expected: readonly Expected[],
  lineIn: (file: string, line: number) => string | undefined,
): void {
  const found = places.map(({ side, action, stack }) => {
    const { file = '', line = 0 } = stack[0] ?? {};
    const text = side === 'model' ? fs.readFileSync(file, 'utf8').split('\n')[line - 1] : lineIn(file, line);
    return { action, text: text ?? '', stack: stack.map((one) => one.function.replace(/.*\./, '')) };
  });
  for (const [action, text, ...stack] of expected) {
    const matching = found.filter((place) => place.action === action && place.text.includes(text));
    expect(matching[0]?.stack, `${action} ${text} among ${JSON.stringify(found, undefined, 1)}`).to.deep.equal(stack);
  }
}

/** Declares a test for each case. They share one replay. */
export function itLocatesEveryCase(
  build: () => Promise<ReplayOptions> | ReplayOptions,
  lineIn: (file: string, line: number) => string | undefined,
): void {
  const files = new Map<string, string>();
  let failures: readonly Failure[];
  before(async () => {
    for (const [name, { steps }] of Object.entries(CASES)) files.set(name, traceFile([...steps]));
    const report = await replay([...files.values()], await build());
    expect(report.notes).to.deep.equal([]);
    ({ failures } = report);
  });
  for (const [name, { places }] of Object.entries(CASES))
    it(name, () => expectPlaces(failures.find(({ trace }) => trace === files.get(name)) as Failure, places, lineIn));
}
