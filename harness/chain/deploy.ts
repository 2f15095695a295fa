/** Puts a build on a chain: libraries, implementations and beacons, and each contract at its address in the world. */
import type { Parameter } from '../../model/abi/catalog.ts';
import { encode, type RawLog, type Receipt } from '../../model/abi/coding.ts';
import { type ContractName, contractNames, deployers } from '../../model/names.ts';
import { type Call, calldataOf, functionOf } from '../../model/steps.ts';
import type { Address, Hex, Value } from '../../model/values.ts';
import { type Artifact, type Build, REPLACEABLE, type Replaceable } from '../build/build.ts';
import { CREATION } from './budget.ts';
import { toBytes } from './bytes.ts';
import type { Chain, Execution, Transaction } from './chain.ts';

/** Deploys everything that has no address of its own in the world, and owns the beacons. */
export const BUILDER: Address = '0x0000000000000000000000000000000000de0000';

const BEACON_ARGS: Parameter[] = [{ type: 'address' }, { type: 'address' }];
const PROXY_ARGS: Parameter[] = [{ type: 'address' }, { type: 'bytes' }];
const UPGRADE_TO = '0x3659cfe6';

export type UpgradeBuild = Partial<Record<Replaceable, Artifact>>;

export interface Implementation {
  readonly contract: ContractName;
  readonly address: Address;
  readonly beacon: Address;
  /** It belongs to the second build. */
  readonly isUpgrade: boolean;
}

/** A constructor or an `initialize` did not go through. That is a finding about the build, not bad input. */
export class DeploymentFailed extends Error {
  constructor(
    readonly contract: ContractName,
    readonly receipt: Receipt,
  ) {
    super(`${contract} could not be deployed`);
  }
}

export interface Deployment {
  /** Every implementation that stands behind a proxy, or will after an upgrade. */
  readonly implementations: readonly Implementation[];
  readonly logs: readonly RawLog[];
}

export async function deploy(
  chain: Chain,
  build: Build,
  upgrade: UpgradeBuild,
  initializations: readonly Call[],
): Promise<Deployment> {
  const libraries = new Map<string, Address>();
  const implementations: Implementation[] = [];
  const placed = new Set<Address>();
  let logs: readonly RawLog[] = [];

  async function run(contract: ContractName, transaction: Transaction): Promise<Execution> {
    const execution = await chain.transact({ ...transaction, budget: CREATION });
    if (!execution.receipt.ok) throw new DeploymentFailed(contract, execution.receipt);
    logs = logs.concat(execution.receipt.logs);
    return execution;
  }

  /** The creation code, once the libraries that it needs are on the chain. */
  async function linked(contract: ContractName, artifact: Artifact): Promise<Hex> {
    for (const { library, address } of artifact.prelinked) {
      if (placed.has(address)) continue;
      placed.add(address);
      // No creation can be aimed at a given address, so the constructor is run as the code that is there.
      await chain.putCode(address, toBytes(await linked(contract, library)));
      const { receipt } = await run(contract, { from: BUILDER, to: address, data: '0x' });
      await chain.putCode(address, toBytes(receipt.data));
    }
    let code = artifact.bytecode;
    for (const { library, offsets } of artifact.links) {
      const address = libraries.get(library.file) ?? (await create(contract, BUILDER, library));
      libraries.set(library.file, address);
      for (const offset of offsets) code = code.slice(0, 2 * offset) + address.slice(2) + code.slice(2 * offset + 40);
    }
    return `0x${code}`;
  }

  async function create(contract: ContractName, from: Address, artifact: Artifact, args: Hex = '0x'): Promise<Address> {
    const { created } = await run(contract, { from, data: `${await linked(contract, artifact)}${args.slice(2)}` });
    return created as Address;
  }

  async function createProxy(contract: ContractName, initialization: Call | undefined): Promise<void> {
    const address = await create(contract, BUILDER, build[contract]);
    const beacon = await create(contract, BUILDER, build.beacon, encode(BEACON_ARGS, [address, BUILDER]));
    const args: Value[] = [beacon, initialization ? calldataOf(initialization) : '0x'];
    await create(contract, deployers[contract], build.proxy, encode(PROXY_ARGS, args));
    chain.noteBeacon(beacon);
    implementations.push({ contract, address, beacon, isUpgrade: false });
    const next = upgrade[contract as Replaceable];
    if (next)
      implementations.push({ contract, address: await create(contract, BUILDER, next), beacon, isUpgrade: true });
  }

  for (const contract of contractNames) {
    const initialization = initializations.find((step) => functionOf(step)?.contract === contract);
    const inputs = (initialization && functionOf(initialization)?.inputs) ?? [];
    if (REPLACEABLE.some((name) => name === contract) && !build[contract].constructed)
      await createProxy(contract, initialization);
    else await create(contract, deployers[contract], build[contract], encode(inputs, initialization?.args ?? []));
  }
  return { implementations, logs };
}

/** Points a beacon at an implementation, as its owner would. */
export function switchBeacon(chain: Chain, { beacon, address }: Implementation): Promise<Execution> {
  const data: Hex = `${UPGRADE_TO}${address.slice(2).padStart(64, '0')}`;
  return chain.transact({ from: BUILDER, to: beacon, data });
}
