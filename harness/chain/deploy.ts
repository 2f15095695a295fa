/** Puts a build on a chain: libraries, implementations and beacons, and each contract at its address in the world. */
import type { Parameter } from '../../model/abi/catalog.ts';
import { encode, type Receipt } from '../../model/abi/coding.ts';
import { type ContractName, contractNames, contracts, deployers } from '../../model/names.ts';
import { type Call, calldataOf, functionOf } from '../../model/steps.ts';
import type { Address, Hex, Value } from '../../model/values.ts';
import { type Artifact, type Build, REPLACEABLE, type Replaceable } from '../build/build.ts';
import type { Chain, Execution } from './chain.ts';

/** Deploys everything that has no address of its own in the world, and owns the beacons. */
export const BUILDER: Address = '0x0000000000000000000000000000000000de0000';

/** The EVM charges 200 a byte for storing code. A tight limit ends a constructor that loops soon. */
const gasToCreate = (code: Hex): bigint => 2_000_000n + BigInt(code.length) * 150n;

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

/** @returns every implementation that stands behind a proxy, or will after an upgrade. */
export async function deploy(
  chain: Chain,
  build: Build,
  upgrade: UpgradeBuild,
  initializations: readonly Call[],
): Promise<Implementation[]> {
  const libraries = new Map<string, Address>();
  const implementations: Implementation[] = [];

  async function create(contract: ContractName, from: Address, artifact: Artifact, args: Hex = '0x'): Promise<Address> {
    let code = artifact.bytecode;
    for (const { library, offsets } of artifact.links) {
      const address = libraries.get(library.file) ?? (await create(contract, BUILDER, library));
      libraries.set(library.file, address);
      for (const offset of offsets) code = code.slice(0, 2 * offset) + address.slice(2) + code.slice(2 * offset + 40);
    }
    const data: Hex = `0x${code}${args.slice(2)}`;
    const { receipt, created } = await chain.transact({ from, data, gas: gasToCreate(data) });
    if (!receipt.ok || created === undefined) throw new DeploymentFailed(contract, receipt);
    return created;
  }

  async function createProxy(contract: ContractName, initialization: Call | undefined): Promise<void> {
    const address = await create(contract, BUILDER, build[contract]);
    const beacon = await create(contract, BUILDER, build.beacon, encode(BEACON_ARGS, [address, BUILDER]));
    const args: Value[] = [beacon, initialization ? calldataOf(initialization) : '0x'];
    await create(contract, deployers[contract], build.proxy, encode(PROXY_ARGS, args));
    chain.noteProxy(contracts[contract], beacon);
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
  return implementations;
}

/** Points a beacon at an implementation, as its owner would. */
export function switchBeacon(chain: Chain, { beacon, address }: Implementation): Promise<Execution> {
  const data: Hex = `${UPGRADE_TO}${address.slice(2).padStart(64, '0')}`;
  return chain.transact({ from: BUILDER, to: beacon, data, gas: gasToCreate(data) });
}
