import { expect } from 'chai';
import {
  accounts,
  BOND_ID,
  call,
  calldataOf,
  contracts,
  deuss,
  NotModelled,
  predict,
  startingWorld,
} from '../../../model/index.ts';
import { ZERO_BYTES32 } from '../../../model/core/values.ts';
import { sequence } from '../../support/sequences.ts';

const { admin, module, user1 } = accounts;
const world = startingWorld();
const relayed = (to, data) => call(user1, 'puppet.perform', to, 0n, data);

describe('the model', () => {
  it('has a rule for every function that it declares', () => {
    for (const { name, model, allFunctions } of deuss.members.values())
      expect([...model.rules.at(-1).keys()], name).to.include.members(allFunctions.map((fn) => fn.name));
  });

  it('leaves the world that it is given untouched, and freezes the new one', () => {
    const copy = startingWorld();
    const after = predict(world, call(module, 'escrow.createEscrow', 5n, user1, contracts.bond, BOND_ID)).world;
    expect(world).to.deep.equal(copy);
    expect(after.escrow.escrows.get(1n)).to.be.frozen;
    expect(() => after.escrow.active.set(module, 7n)).to.throw(TypeError);
  });

  it('gives the state diff', () => {
    const { changes } = predict(world, call(admin, 'escrow.transferOwnership', user1));
    expect(changes).to.deep.equal([{ op: 'replace', path: ['escrow', 'owner'], value: user1 }]);
  });

  it('gives each changed entry of a mapping, and none that ends as it was', () => {
    const paid = (to) => predict(world, call(user1, 'erc20.transfer', to, 5n)).changes;
    expect(paid(admin)).to.deep.equal([
      { op: 'replace', path: ['erc20', 'balances', user1], key: [user1], value: 9995n },
      { op: 'add', path: ['erc20', 'balances', admin], key: [admin], value: 5n },
    ]);
    expect(paid(user1)).to.be.empty;
  });

  it('changes nothing when a call reverts', () => {
    const reverted = sequence(1, 0).planned.filter(({ prediction }) => !prediction.outcome.ok);
    expect(reverted).to.not.be.empty;
    for (const { before, prediction } of reverted) expect(prediction.world).to.equal(before);
  });

  it('undoes a failed inner call that the puppet only logs', () => {
    const tooMuch = call(user1, 'escrow.createEscrow', 10_001n, user1, contracts.erc20, 0n);
    const armed = predict(world, call(user1, 'puppet.arm', [contracts.escrow], [calldataOf(tooMuch)], false)).world;
    const { outcome, world: after } = predict(armed, call(user1, 'puppet.react'));
    expect(outcome.logs.map(({ args }) => args[0])).to.deep.equal([false]);
    expect(after.escrow).to.deep.equal(world.escrow);
  });

  for (const [what, step] of Object.entries({
    'a function that a real build may have': relayed(contracts.escrow, '0x12345678'),
    "an ERC-721's approve": relayed(contracts.erc721, calldataOf(call(user1, 'erc20.approve', user1, 1n))),
    'a receiver hook on the bond': call(user1, 'erc721.safeTransferFrom', user1, contracts.bond, 1n),
    'a payload that is cut off in its tail': relayed(
      contracts.timelock,
      calldataOf(call(user1, 'timelock.execute', user1, 0n, '0x01', ZERO_BYTES32, ZERO_BYTES32)).slice(0, -2),
    ),
    'a precompile': relayed(`0x${'1'.padStart(40, '0')}`, '0x'),
    'more ether than the sender has': { from: user1, call: 'timelock', args: [], value: 10n ** 22n },
  })) {
    it(`refuses to guess at ${what}`, () => expect(() => predict(world, step)).to.throw(NotModelled));
  }

  it('knows the selectors that are known to be unknown', () => {
    const ownerOf = calldataOf(call(user1, 'erc721.ownerOf', 1n));
    for (const step of [
      relayed(contracts.escrow, '0xdeadbeef'),
      relayed(contracts.escrow, '0x'),
      relayed(contracts.bond, ownerOf),
    ]) {
      expect(predict(world, step).outcome).to.deep.equal({ ok: false, error: '', args: [] });
    }
  });
});
