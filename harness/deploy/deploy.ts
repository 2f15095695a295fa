/** Deploys a system, and brings the model to the same state: by predicting it where it can, and else by reading it. */
import { produce } from 'immer';
import { declarationOf } from '../../model/core/abi.ts';
import { encode, type RawLog, type Receipt, selectorOf } from '../../model/core/coding.ts';
import { strangersIn } from '../../model/core/generate/state-values.ts';
import type { Member } from '../../model/core/member.ts';
import { predictCreation, tryPredict } from '../../model/core/predict.ts';
import { Revert } from '../../model/core/revert.ts';
import { type Call, calldataOf, type Setup, targetOf } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import type { Address, Hex } from '../../model/core/values.ts';
import { blankWorld, ETHER_PER_ACCOUNT, type World } from '../../model/core/world.ts';
import type { Artifact, Build, Replacements } from '../build/build.ts';
import type { Chain } from '../chain/chain.ts';
import { InputError } from '../errors.ts';
import { describeCall, describeOutcome, describeStep } from '../trace/describe.ts';
import { within, withKeys } from '../trace/fields.ts';
import { readAddress, Reader, readInteger, readInvocation } from '../trace/read-values.ts';
import { beaconOwnerIn } from './beacons.ts';
import { Deployer, type Implementation, Rejected } from './deployer.ts';
import { readState, withoutLacked } from './read-state.ts';
import { implementationArguments, placeOf, type Way, waysToDeploy } from './ways.ts';

export interface DeployedContract {
  readonly name: string;
  readonly way: Way;
  /** The config's calls, which follow its creation. */
  readonly calls: readonly Call[];
  /** What was read of its starting state. Nothing if the model predicted it. */
  readonly read: readonly string[] | undefined;
  /** The arguments of the second build's constructor, encoded. */
  readonly upgradeArgs?: Hex;
}

export interface Deployment {
  /** In the order in which they were deployed. */
  readonly contracts: readonly DeployedContract[];
  readonly implementations: readonly Implementation[];
  readonly logs: readonly RawLog[];
  /** The accounts that were given ether, each `ETHER_PER_ACCOUNT`, before anything was deployed. */
  readonly funded: readonly Address[];
  /** The model's state once all is deployed. */
  readonly world: World;
}

/** A constructor or an initializer that the model knows did not end as it should. That is a finding about the build. */
export class FaultyDeployment {
  constructor(
    readonly contract: string,
    readonly model: string,
    readonly bytecode: string,
    /** The deployment as it should have gone, if the model can tell. */
    readonly intended?: Deployment,
  ) {}
}

/** The build turns down the arguments of a setup, by a rule of its own or of the model's. */
export class RefusedDeployment {
  constructor(
    readonly message: string,
    readonly isPredicted: boolean,
  ) {}
}

interface Builds {
  readonly system: System;
  readonly upgraded: System;
  readonly build: Build;
  readonly upgrade: Replacements;
}

const FIXTURE: Way = { proxy: 'none', constructorArgs: [], source: 'usual' };

export function describeWay(system: System, member: Member, { proxy, constructorArgs, initializer }: Way): string {
  const inputs = member.builtConstructor?.inputs ?? [];
  const parts = [
    ...(inputs.length > 0 || !initializer ? [describeCall(system, 'constructor', inputs, constructorArgs)] : []),
    ...(initializer ? [describeCall(system, initializer.fn.name, initializer.fn.inputs, initializer.args)] : []),
  ];
  return (
    parts.join(' and ') + { none: '', beacon: ', behind a beacon proxy', erc1967: ', behind an ERC-1967 proxy' }[proxy]
  );
}

function callsOf(system: System, member: Member): Call[] {
  return (member.placement.deployment?.calls ?? []).map((json, i) =>
    within(placeOf(member), () => {
      const field = `calls[${i}]`;
      const { from, call, args, value = 0 } = withKeys(json, field, { from: '', call: '', args: '', value: '' });
      const reader = new Reader(system);
      const sender = from === undefined ? member.placement.deployer : readAddress(from, `${field}.from`, reader);
      return {
        from: sender,
        ...readInvocation(call, args, `${field}.`, reader),
        value: readInteger(value, `${field}.value`, reader),
      };
    }),
  );
}

/** A message, or an error that the model lacks, is a rule of the build's own. A halt, a panic or a known error is a fault. */
function isOwnRule(member: Member, { data, halt }: Receipt): boolean {
  const error = halt === undefined ? member.errors.get(selectorOf(data)) : undefined;
  return (
    error !== undefined &&
    (error.name === 'Error' || !member.model.abi.some(({ selector }) => selector === error.selector))
  );
}

function undeployable(
  system: System,
  member: Member,
  artifact: Artifact,
  way: Way | undefined,
  cause: string,
): InputError {
  const inputs = way?.initializer?.fn.inputs ?? member.builtConstructor?.inputs ?? [];
  const tried = way ? ` With ${describeWay(system, member, way)}, it ${cause}.` : '';
  const given = way?.source === 'given';
  return new InputError(
    `${given ? placeOf(member) : artifact.file}: ${artifact.name} could not be deployed.${tried} ` +
      'Say how it is deployed in lockstep.config.ts:\n' +
      "  import { defineConfig } from 'lockstep';\n  export default defineConfig({\n" +
      "    // helpers: { other: { contract: 'AContractThatItNeeds', args: [] } },\n" +
      `    ${member.placement.bundled ? '' : 'contracts: { '}${member.name}: {\n      contract: '${artifact.name.replace(/\W/g, '')}',\n` +
      `      args: [/* ${declarationOf(inputs).replace(/[^\w ,[\]]/g, '')} */], // numbers, addresses, or names such as 'admin' and 'other'\n` +
      "      // initializer: 'initialize', proxy: 'erc1967', calls: [{ call: 'other.setUp', args: [] }],\n" +
      `    }${member.placement.bundled ? '' : ' }'},\n  });`,
  );
}

class Rollout {
  readonly contracts: DeployedContract[] = [];
  readonly funded = new Set<Address>();
  readonly deployer: Deployer;
  world: World;
  /** The first contract that should have been deployed, and could not be. The others still are. */
  fault: FaultyDeployment | undefined;

  constructor(
    private readonly chain: Chain,
    private readonly builds: Builds,
    private readonly setup: Setup,
  ) {
    this.deployer = new Deployer(chain, builds.build, beaconOwnerIn(builds.system));
    this.world = blankWorld(builds.system);
  }

  async fund(accounts: readonly Address[]): Promise<void> {
    for (const account of accounts.filter((one) => !this.funded.has(one))) {
      this.funded.add(account);
      await this.chain.fund(account, ETHER_PER_ACCOUNT);
      this.world = produce(this.world, (draft: World) => draft.ether.set(account, ETHER_PER_ACCOUNT));
    }
  }

  async add(member: Member): Promise<void> {
    const { system, build, upgrade } = this.builds;
    const { name } = member;
    const artifact = build[name] as Artifact;
    const calls = callsOf(system, member);
    await this.fund(calls.filter(({ from, value }) => value > 0n && !system.at(from)).map(({ from }) => from));
    const isVaried = (this.setup.deployWith?.[name] ?? this.setup.initializers?.[name]) !== undefined;
    let isPredicted = false;
    let first: [Way | undefined, string] = [undefined, 'does not take these arguments'];
    for (const way of member.placement.role
      ? waysToDeploy(system, member, artifact, this.setup, name in upgrade)
      : [FIXTURE]) {
      const predicted = way.creation
        ? predictCreation(this.world, member, way.creation.entry, way.creation.args)
        : this.world;
      const result = await this.deployer.attempt(() => this.place(member, way, calls, predicted));
      if (result !== undefined && !(result instanceof Rejected)) {
        this.world = result.world;
        this.contracts.push({ name, way, calls, read: result.read, upgradeArgs: await this.prepareUpgrade(member) });
        return;
      }
      const cause = result
        ? describeOutcome(system, undefined, result.receipt)
        : 'sets none of the state that the model knows';
      const isFault =
        result &&
        way.creation &&
        way.source !== 'guess' &&
        !(predicted instanceof Revert) &&
        !isOwnRule(member, result.receipt);
      if (isFault && (isVaried || way.constructorArgs.length === 0 || !way.initializer)) {
        this.fault ??= new FaultyDeployment(name, 'succeeds', cause);
        if (calls.length > 0 || this.builds.upgrade[name]) throw this.fault;
        this.world = predicted as World;
        return void this.contracts.push({ name, way, calls, read: undefined });
      }
      if (first[0] === undefined) first = [way, cause];
      isPredicted ||= predicted instanceof Revert;
    }
    if (!isVaried) throw undeployable(system, member, artifact, ...first);
    throw new RefusedDeployment(
      `${artifact.name} ${first[1]}${first[0] ? ` when deployed with ${describeWay(system, member, first[0])}` : ''}`,
      isPredicted,
    );
  }

  /** @returns nothing if the contract is left without any state, as it is when it is deployed in the wrong way. */
  private async place(
    member: Member,
    way: Way,
    calls: readonly Call[],
    predicted: World | Revert,
  ): Promise<{ world: World; read?: readonly string[] } | undefined> {
    const { system } = this.builds;
    const { length } = this.deployer.logs;
    await this.deployer.place(member, way);
    if (predicted instanceof Revert) {
      const receipt = { ok: false, data: predicted.data, logs: [] };
      throw new FaultyDeployment(
        member.name,
        describeOutcome(system, undefined, receipt),
        `succeeds with ${describeWay(system, member, way)}`,
      );
    }
    const isLeftBlank = way.source === 'usual' && !way.creation;
    let isKnown = way.creation !== undefined || isLeftBlank || member.model.fields.size === 0;
    let world = predicted;
    for (const [i, call] of (isLeftBlank ? [] : calls).entries()) {
      const to = targetOf(system, call);
      await this.deployer
        .run({ from: call.from, to, data: calldataOf(system, call), value: call.value })
        .catch((thrown: unknown) => {
          if (!(thrown instanceof Rejected) || way.source === 'guess' || this.setup.deployWith?.[member.name])
            throw thrown;
          throw new InputError(
            `${placeOf(member)}: calls[${i}]: ${describeStep(system, call)} ${describeOutcome(system, undefined, thrown.receipt)}`,
          );
        });
      const prediction = tryPredict(world, call);
      if (prediction?.outcome.ok) world = prediction.world;
      else if (to === member.address) isKnown = false;
    }
    if (isKnown) return { world: way.creation ? await withoutLacked(this.chain, world, member) : world };
    const args = [way.constructorArgs, way.initializer?.args ?? [], calls.map((call) => call.args)];
    const { lines, world: read } = await readState(this.chain, world, member, this.deployer.logs.slice(length), args);
    return lines.length === 0 && member.traits.awaitsInitializer ? undefined : { world: read, read: lines };
  }

  private async prepareUpgrade({ name }: Member): Promise<Hex | undefined> {
    const { upgraded, upgrade } = this.builds;
    const [artifact, member] = [upgrade[name], upgraded.member(name)];
    if (artifact === undefined) return undefined;
    let first: Rejected | undefined;
    for (const values of implementationArguments(upgraded, member, artifact)) {
      const args = encode(member.builtConstructor?.inputs ?? [], values);
      const result = await this.deployer.attempt(() =>
        this.deployer.prepareUpgrade(name, artifact, args).then(() => args),
      );
      if (!(result instanceof Rejected)) return result;
      first ??= result;
    }
    throw new FaultyDeployment(name, 'succeeds', describeOutcome(upgraded, undefined, (first as Rejected).receipt));
  }
}

/** @throws FaultyDeployment, RefusedDeployment, or an InputError if no way of deploying a contract works. */
export async function deploy(chain: Chain, builds: Builds, setup: Setup): Promise<Deployment> {
  const { system } = builds;
  const rollout = new Rollout(chain, builds, setup);
  await rollout.fund(system.people);
  for (const member of system.members.values())
    await rollout.add(member).catch((thrown: unknown) => Promise.reject(rollout.fault ?? thrown));
  await rollout.fund(strangersIn(rollout.world, system.subjects));
  const {
    contracts,
    funded,
    world,
    deployer: { implementations, logs },
  } = rollout;
  const deployment = { contracts, implementations, logs, funded: [...funded], world };
  const { fault } = rollout;
  if (fault) throw new FaultyDeployment(fault.contract, fault.model, fault.bytecode, deployment);
  return deployment;
}
