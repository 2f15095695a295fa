/** The numbers that no getter gives: the escrow's two hidden counters, which are probed, and ether balances. */
import { errorsByName, functionsOf, known } from '../../model/abi/catalog.ts';
import { decodeCall, encodeCall, errorIn, type Receipt } from '../../model/abi/coding.ts';
import { type Asset, assetKey, ERC721 } from '../../model/assets.ts';
import { ADMIN } from '../../model/contracts/shared/ownership.ts';
import { TEST_MODULE_TYPE } from '../../model/genesis.ts';
import { contracts } from '../../model/names.ts';
import { type Address, type Hex, MAX_UINT, min, toBytes32, type Value, ZERO_BYTES32 } from '../../model/values.ts';
import type { World } from '../../model/world.ts';
import { toAddress, toBytes } from '../chain/bytes.ts';
import type { Sandbox } from '../chain/chain.ts';
import { describeAddress, describeOutcome, describeValue } from '../report/describe.ts';
import { UINT } from '../trace/format.ts';
import type { Fact, Question, Reading } from './fact.ts';

const { escrow, timelock } = contracts;
const TYPE_NAMES = ['NONE', 'ERC20', 'ERC721', 'ERC1155', 'ERC6909'];

const calldata = (name: string, ...args: Value[]): Hex => encodeCall(known(functionsOf.escrow, name), args);
const count = (value: bigint): Reading => ({ text: `${value}`, value });
const wordIn = ({ ok, data }: Receipt): bigint | undefined =>
  ok && data.length === ZERO_BYTES32.length ? BigInt(data) : undefined;

/** Any answer that a probe does not expect differs from every count, so it is a finding. */
function surprise(name: string, receipt: Receipt): Reading {
  return {
    text: `unknown: when probed, ${name} ${describeOutcome(known(functionsOf.escrow, name), receipt)}`,
    value: undefined,
  };
}

function counter(
  question: Question,
  name: () => string,
  expect: (world: World) => bigint,
  read: Fact['read'],
  asset?: Asset,
): Fact {
  return {
    ...question,
    asset,
    name,
    predict: (world) => `${expect(world)}`,
    read,
    describe: (text) => (/^\d+$/.test(text) ? describeValue(UINT, BigInt(text)) : text),
  };
}

/** Code that answers every call with the word: PUSH32 word, PUSH0, MSTORE, PUSH1 32, PUSH0, RETURN. */
const answering = (word: bigint): Uint8Array => toBytes(`0x7f${toBytes32(word).slice(2)}5f5260205ff3`);
const HOLDS_EVERYTHING = answering(MAX_UINT);
const OWNS_EVERYTHING = answering(BigInt(escrow));

/** With the token swapped for one that says the escrow holds all there can be, the surplus gives the reserve away. */
export function reserve(asset: Asset): Fact {
  const { type, token, id } = asset;
  const most = type === ERC721 ? 1n : MAX_UINT;
  const question = calldata('getSweepableAmount', type, token, id);

  async function probe(sandbox: Sandbox): Promise<Reading> {
    await sandbox.replaceCode(token, type === ERC721 ? OWNS_EVERYTHING : HOLDS_EVERYTHING);
    const receipt = await sandbox.view(escrow, question);
    const surplus = wordIn(receipt);
    return surplus === undefined || surplus > most ? surprise('getSweepableAmount', receipt) : count(most - surplus);
  }

  return counter(
    { kind: 'reserve', args: [type, token, id] },
    () => `reserve(${TYPE_NAMES[Number(type)]}, ${describeAddress(token)}, ${describeValue(UINT, id)})`,
    (world) => min(world.escrow.reserved.get(...assetKey(asset)), most),
    (chain, earlier) => chain.inspect(probe, earlier, question),
    asset,
  );
}

const HAS_ACTIVE_ESCROWS = known(errorsByName, 'EscrowManager__ModuleHasActiveEscrows');

/** `deactivateModule` reverts with the count, or succeeds if it is zero. */
export function activeEscrows(module: Address): Fact {
  const askType = calldata('moduleTypeOf', module);

  async function asAdmin(sandbox: Sandbox, data: Hex): Promise<Receipt> {
    const receipt = await sandbox.call(timelock, escrow, data);
    if (receipt.ok || errorIn(receipt.data) !== 'Unauthorized') return receipt;
    const owner = wordIn(await sandbox.view(escrow, calldata('owner'))) ?? 0n;
    await sandbox.call(toAddress(BigInt.asUintN(160, owner)), escrow, calldata('grantRoles', timelock, ADMIN));
    return sandbox.call(timelock, escrow, data);
  }

  async function probe(sandbox: Sandbox): Promise<Reading> {
    let type = toBytes32(wordIn(await sandbox.view(escrow, askType)) ?? 0n);
    if (type === ZERO_BYTES32) {
      type = TEST_MODULE_TYPE;
      const registration = await asAdmin(sandbox, calldata('registerModule', type, module));
      if (!registration.ok) return surprise('registerModule', registration);
    }
    const receipt = await asAdmin(sandbox, calldata('deactivateModule', type, module));
    if (receipt.ok) return count(0n);
    const [named, active] = decodeCall(HAS_ACTIVE_ESCROWS, receipt.data) ?? [];
    return named === module && typeof active === 'bigint' && active > 0n
      ? count(active)
      : surprise('deactivateModule', receipt);
  }

  return counter(
    { kind: 'activeEscrows', args: [module] },
    () => `activeEscrows(${describeAddress(module)})`,
    (world) => world.escrow.active.get(module),
    (chain, earlier) => chain.inspect(probe, earlier, module),
  );
}

export function ether(account: Address): Fact {
  return counter(
    { kind: 'ether', args: [account] },
    () => `ether(${describeAddress(account)})`,
    (world) => world.ether.get(account),
    async (chain, earlier) => {
      const { balance, slot } = await chain.etherOf(account);
      return { answer: count(earlier?.get(slot) ?? balance), slots: [slot], expiry: undefined };
    },
  );
}
