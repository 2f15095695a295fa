/** Puts artifacts on a chain: libraries, implementations, beacons and proxies. */
import type { Parameter } from '../../model/core/abi.ts';
import { encode, encodeCall, type RawLog, type Receipt } from '../../model/core/coding.ts';
import type { Member } from '../../model/core/member.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import type { Artifact, Build, PLUMBING } from '../build/build.ts';
import { CREATION } from '../chain/budget.ts';
import { toBytes } from '../chain/bytes.ts';
import type { Chain, Execution, Transaction } from '../chain/chain.ts';
import type { Way } from './ways.ts';

/** Deploys everything that has no address of its own in the world. */
export const BUILDER: Address = '0x0000000000000000000000000000000000de0000';

const BEACON_ARGS: Parameter[] = [{ type: 'address' }, { type: 'address' }];
const PROXY_ARGS: Parameter[] = [{ type: 'address' }, { type: 'bytes' }];

export interface Implementation {
  readonly contract: string;
  readonly address: Address;
  /** Nothing behind an ERC-1967 proxy. */
  readonly beacon: Address | undefined;
  /** It belongs to the second build. */
  readonly isUpgrade: boolean;
}

/** A transaction of the deployment did not go through. */
export class Rejected {
  constructor(readonly receipt: Receipt) {}
}

export class Deployer {
  /** Every implementation that stands behind a proxy, or will after an upgrade. */
  implementations: readonly Implementation[] = [];
  logs: readonly RawLog[] = [];
  private libraries: ReadonlyMap<string, Address> = new Map();

  constructor(
    readonly chain: Chain,
    private readonly build: Build,
    private readonly beaconOwner: Address,
  ) {}

  /** Runs the action, and takes back all that it did unless it gives a result. */
  async attempt<T>(action: () => Promise<T | undefined>): Promise<T | Rejected | undefined> {
    const { implementations, logs, libraries } = this;
    const result = await this.chain.attempt(
      () => action().catch((thrown: unknown) => (thrown instanceof Rejected ? thrown : Promise.reject(thrown))),
      (outcome) => outcome !== undefined && !(outcome instanceof Rejected),
    );
    if (result === undefined || result instanceof Rejected) Object.assign(this, { implementations, logs, libraries });
    return result;
  }

  /** @throws Rejected */
  async run(transaction: Transaction): Promise<Execution> {
    const execution = await this.chain.transact({ ...transaction, budget: CREATION });
    if (!execution.receipt.ok) throw new Rejected(execution.receipt);
    this.logs = this.logs.concat(execution.receipt.logs);
    return execution;
  }

  /** Deploys a contract at its address in the world. @throws Rejected */
  async place({ name, address, placement: { deployer }, builtConstructor }: Member, way: Way): Promise<void> {
    const artifact = this.build[name] as Artifact;
    const args = encode(builtConstructor?.inputs ?? [], way.constructorArgs);
    const data = way.initializer ? encodeCall(way.initializer.fn, way.initializer.args) : '0x';
    if (way.proxy === 'none') {
      await this.create(deployer, artifact, args);
      if (way.initializer) await this.run({ from: deployer, to: address, data });
      return;
    }
    const implementation = await this.create(BUILDER, artifact, args);
    const beacon =
      way.proxy === 'beacon'
        ? await this.create(BUILDER, this.plumbing('beacon'), encode(BEACON_ARGS, [implementation, this.beaconOwner]))
        : undefined;
    await this.create(
      deployer,
      this.plumbing(beacon ? 'proxy' : 'erc1967'),
      encode(PROXY_ARGS, [beacon ?? implementation, data]),
    );
    await this.chain.noteProxy(address, beacon);
    this.implementations = [
      ...this.implementations,
      { contract: name, address: implementation, beacon, isUpgrade: false },
    ];
  }

  /** Deploys the implementation that an upgrade step switches a contract to. @throws Rejected */
  async prepareUpgrade(contract: string, artifact: Artifact, args: Hex): Promise<void> {
    const beacon = this.implementations.find((one) => one.contract === contract)?.beacon;
    const address = await this.create(BUILDER, artifact, args);
    this.implementations = [...this.implementations, { contract, address, beacon, isUpgrade: true }];
  }

  private plumbing(part: keyof typeof PLUMBING): Artifact {
    return this.build[part] as Artifact;
  }

  private async create(from: Address, artifact: Artifact, args: Hex = '0x'): Promise<Address> {
    const { created } = await this.run({ from, data: `${await this.linked(artifact)}${args.slice(2)}` });
    return created as Address;
  }

  /** The creation code, once the libraries that it needs are on the chain. */
  private async linked(artifact: Artifact): Promise<Hex> {
    for (const { library, address } of artifact.prelinked) {
      if (this.libraries.has(address)) continue;
      this.libraries = new Map([...this.libraries, [address, address]]);
      // No creation can be aimed at a given address, so the constructor is run as the code that is there.
      await this.chain.putCode(address, toBytes(await this.linked(library)));
      const { receipt } = await this.run({ from: BUILDER, to: address, data: '0x' });
      await this.chain.putCode(address, toBytes(receipt.data));
    }
    let code = artifact.bytecode;
    for (const { library, offsets } of artifact.links) {
      const address = this.libraries.get(library.file) ?? (await this.create(BUILDER, library));
      this.libraries = new Map([...this.libraries, [library.file, address]]);
      for (const offset of offsets) code = code.slice(0, 2 * offset) + address.slice(2) + code.slice(2 * offset + 40);
    }
    return `0x${code}`;
  }
}
