/**
 * The nine escrow handlers of the contracts' own fuzzing harness, with their callers and their clamps. A handler whose
 * clamp fails makes no call, which counts as a skip.
 */
import type { Flow, Scenario, Script } from '../../core/generate/scenario.ts';
import { call } from '../../core/steps.ts';
import { type Address, ZERO_BYTES32 } from '../../core/values.ts';
import { ERC20, ERC6909, ERC721 } from '../../fixtures/assets.ts';
import { accounts, BOND_ID, contracts, TEST_MODULE_TYPE, users } from '../../names.ts';
import { bondAsset } from '../invariants/readings.ts';
import { allEscrows, typeOf } from './calls.ts';
import { assetOf, freeBalanceOf, mint, surplusOf } from './tokens.ts';

const { admin, module, outsider } = accounts;
const { bond, erc20, erc721, erc1155, escrow } = contracts;
const BOND = bondAsset(BOND_ID);

function whenNotPaused(handler: Flow): Flow {
  return function* (scenario) {
    if (!scenario.world.bond.paused) yield* handler(scenario);
  };
}

function holderWithFreeBonds({ random, world }: Scenario, needsOperator: boolean): Address | undefined {
  const isEligible = (user: Address): boolean =>
    freeBalanceOf(world, BOND, user) > 0n && (!needsOperator || world.bond.operators.get(user, escrow));
  return random.maybe(users.filter(isEligible));
}

function createAs(caller: Address): Flow {
  return whenNotPaused(function* (scenario) {
    const depositor = holderWithFreeBonds(scenario, true);
    if (depositor)
      yield call(
        caller,
        'escrow.createEscrow',
        scenario.upTo(freeBalanceOf(scenario.world, BOND, depositor)),
        depositor,
        bond,
        BOND_ID,
      );
  });
}

function drawOnFundedEscrow(draw: (scenario: Scenario, id: bigint, amount: bigint) => Script): Flow {
  return whenNotPaused(function* (scenario) {
    const funded = allEscrows(scenario.world).filter(
      ([, record]) => record.moduleType === TEST_MODULE_TYPE && record.asset.token === bond && record.amount > 0n,
    );
    const [id, record] = scenario.random.maybe(funded) ?? [];
    if (id && record) yield* draw(scenario, id, scenario.upTo(record.amount));
  });
}

function* multiStandardEscrowSurface(scenario: Scenario): Script {
  const { random } = scenario;
  const depositor = random.pick(users);
  const listed = assetOf(scenario, random.pick([erc20, erc721, erc1155]));
  const asset = listed.type === ERC721 ? { ...listed, id: 100n + BigInt(scenario.history.length) } : listed;
  const amount = asset.type === ERC721 ? 1n : random.between(1n, 10_000n);
  const id = scenario.world.escrow.lastId + 1n;
  yield mint(asset, depositor, amount);
  yield asset.type === ERC20
    ? call(depositor, 'erc20.approve', escrow, amount)
    : call(depositor, asset.type === ERC721 ? 'erc721.setApprovalForAll' : 'erc1155.setApprovalForAll', escrow, true);
  yield call(module, 'escrow.createEscrow', amount, depositor, asset.token, asset.id);
  yield call(module, 'escrow.escrows', id);
  yield call(module, 'escrow.supportsInterface', '0x01ffc9a7');
  yield call(module, 'escrow.withdraw', id, amount);
}

export const escrowHandlers: Record<string, Flow> = {
  fuzz_createEscrow: createAs(module),
  fuzz_createEscrowUnauthorized: createAs(outsider),
  fuzz_withdraw: drawOnFundedEscrow(function* (_scenario, id, amount) {
    yield call(module, 'escrow.withdraw', id, amount);
  }),
  fuzz_claim: drawOnFundedEscrow(function* ({ random }, id, amount) {
    yield call(module, 'escrow.claim', id, amount, random.pick(users));
  }),
  fuzz_directTransferToEscrow: whenNotPaused(function* (scenario) {
    const sender = holderWithFreeBonds(scenario, false);
    if (sender)
      yield call(sender, 'bond.transfer', escrow, BOND_ID, scenario.upTo(freeBalanceOf(scenario.world, BOND, sender)));
  }),
  fuzz_multiStandardEscrowSurface: multiStandardEscrowSurface,
  fuzz_sweep: whenNotPaused(function* (scenario) {
    const surplus = surplusOf(scenario.world, BOND);
    if (surplus > 0n)
      yield call(admin, 'escrow.sweep', ERC6909, bond, BOND_ID, scenario.upTo(surplus), scenario.random.pick(users));
  }),
  *fuzz_registerModule({ random, world }) {
    const candidate = random.pick(users);
    if (typeOf(world, candidate) === ZERO_BYTES32)
      yield call(admin, 'escrow.registerModule', TEST_MODULE_TYPE, candidate);
  },
  *fuzz_deactivateModule({ random, world }) {
    const first = random.below(users.length);
    const user = [...users.slice(first), ...users.slice(0, first)].find(
      (candidate) => typeOf(world, candidate) === TEST_MODULE_TYPE,
    );
    if (user) yield call(admin, 'escrow.deactivateModule', TEST_MODULE_TYPE, user);
  },
};
