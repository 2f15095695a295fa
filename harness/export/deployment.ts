/** The Solidity that puts the world on the chain, in the ways, in the order and from the accounts that a run does. */
import { typesOf } from '../../model/core/abi.ts';
import { encode, encodeCall } from '../../model/core/coding.ts';
import type { Member } from '../../model/core/member.ts';
import { calldataOf, targetOf } from '../../model/core/steps.ts';
import type { Address, Hex, Value } from '../../model/core/values.ts';
import { blankWorld, ETHER_PER_ACCOUNT } from '../../model/core/world.ts';
import type { Artifact } from '../build/build.ts';
import { type DeployedContract, type Deployment, describeWay } from '../deploy/deploy.ts';
import { initializerCalls, type Way } from '../deploy/ways.ts';
import { Acceptor } from '../lockstep/accept.ts';
import { DEPLOYMENT } from '../lockstep/divergence.ts';
import { OPEN_IMPLEMENTATION } from '../lockstep/start.ts';
import type { Target } from '../lockstep/target.ts';
import { describeStep } from '../trace/describe.ts';
import { EmbeddedCode } from './embedded.ts';
import { addressLiteral, type Expressions } from './expressions.ts';
import type { Identifiers } from './identifiers.ts';
import { routine } from './routine.ts';
import { comment, spaced, stringLiteral } from './text.ts';

/** A bundled contract's path says nothing of where a project keeps its own. */
const qualifiedName = ({ source, name, bundled }: Artifact): string =>
  stringLiteral(bundled || source === undefined ? name : `${source}:${name}`);

/** The libraries at fixed addresses that an artifact needs, itself or through other libraries. */
function prelinkedIn(root: Artifact): Artifact['prelinked'] {
  const reached = new Set([root]);
  for (const { links, prelinked } of reached) for (const { library } of [...links, ...prelinked]) reached.add(library);
  return [...reached].flatMap(({ prelinked }) => prelinked);
}

/** The call to `initialize`, if the build may as well take those values in its constructor. */
function initializationInEitherStyle(member: Member, { creation, initializer, constructorArgs }: Way): Hex | undefined {
  const options = member.placement.deployment ?? {};
  if (!creation || creation.args.length === 0 || (initializer && constructorArgs.length > 0)) return undefined;
  if (options.proxy !== undefined || options.initializer !== undefined) return undefined;
  const initialize = member.creations.find(
    (entry) => entry.kind === 'function' && typesOf(entry) === typesOf(creation.entry),
  );
  return initialize && encodeCall(initialize, creation.args);
}

export class DeploymentWriter {
  readonly embedded = new EmbeddedCode();
  /** The constant that names the artifact, for each contract that is taken from the project. */
  private readonly settingOf = new Map<string, string>();
  private readonly isUsers: boolean;

  constructor(
    private readonly target: Target,
    private readonly expressions: Expressions,
    identifiers: Identifiers,
  ) {
    const replaceable = [...target.system.members.values()].filter(({ placement }) => placement.role);
    this.isUsers = replaceable.some(({ name }) => !this.current(name).bundled);
    for (const { name } of replaceable) {
      // The run passed over the project's own contract, if it has one, and that may need deploying in another way.
      const standsBy = this.isUsers && this.current(name).bundled && target.standingBy?.includes(name);
      if (!standsBy) this.settingOf.set(name, identifiers.claim(`${name.toUpperCase()}_ARTIFACT`));
    }
  }

  /** The constants that a user may want to edit. */
  settings(): string[] {
    return [
      '// The contracts to take from this project, as "Name" or "path/File.sol:Name".',
      ...Array.from(
        this.settingOf,
        ([name, setting]) => `string constant ${setting} = ${qualifiedName(this.current(name))};`,
      ),
      '',
      '// Whether a project that has none of them may test the embedded copies instead. They are',
      this.isUsers
        ? '// the build that the test was exported from.'
        : "// Lockstep's bundled contracts, so a pass would say nothing about yours.",
      `bool constant MAY_TEST_EMBEDDED = ${this.isUsers};`,
    ];
  }

  /** @param subjects The contracts for which no embedded copy may stand in. */
  requirements(subjects: readonly string[]): string[] {
    return [...this.settingOf].flatMap(([name, setting]) => (subjects.includes(name) ? `requireOwn(${setting});` : []));
  }

  /** @returns the function `deployWorld`, and those that it calls. The code that they need is then in `embedded`. */
  functions({ contracts, funded }: Pick<Deployment, 'contracts' | 'funded'>): string[] {
    const { expressions, settingOf } = this;
    const { system } = this.target;
    const { timestamp, blockNumber } = blankWorld(system);
    const payers = new Set([
      ...system.people,
      ...contracts.flatMap(({ calls }) => calls.filter(({ value }) => value > 0n).map(({ from }) => from)),
    ]);
    const funding = (isPayer: boolean): string[] =>
      funded
        .filter((account) => payers.has(account) === isPayer)
        .map((account) => `vm.deal(${expressions.address(account)}, ${ETHER_PER_ACCOUNT});`);
    const routines = contracts.map((contract, i) => {
      const way = describeWay(system, system.member(contract.name), contract.way);
      return routine(`deploy${i + 1}`, DEPLOYMENT, [`${contract.name}: ${way}`], this.deploy(contract));
    });
    const body = [
      `string[] memory artifacts = new string[](${settingOf.size});`,
      ...Array.from(settingOf.values(), (setting, i) => `artifacts[${i}] = ${setting};`),
      'chooseBuild(artifacts, MAY_TEST_EMBEDDED);',
      `startChain(${timestamp}, ${blockNumber});`,
      ...Array.from(
        system.addresses,
        ([name, address]) => `addAccount(${expressions.address(address)}, ${stringLiteral(name)});`,
      ),
      ...funding(true),
      ...this.libraryPlacements(),
      ...routines.map(({ name }) => `${name}();`),
      ...funding(false),
      ...contracts.flatMap((contract) => this.tryToInitialize(contract)),
    ];
    return spaced([routine('deployWorld', DEPLOYMENT, [], body).lines, ...routines.map(({ lines }) => lines)]);
  }

  /** The artifact that the project's own contract stands for. Across an upgrade, that is the newer one. */
  private current(name: string): Artifact {
    return (this.target.upgrade[name] ?? this.target.build[name]) as Artifact;
  }

  /** The first build's code, as it is embedded. */
  private copyOf(name: string): string {
    return `${this.embedded.functionFor(this.target.build[name] as Artifact)}()`;
  }

  private codeOf(name: string): string {
    const [setting, embedded] = [this.settingOf.get(name), this.embedded.functionFor(this.current(name))];
    if (setting === undefined) return `${embedded}()`;
    return `codeOf(${setting}, ${embedded})`;
  }

  /** An address holds one library, so where both builds use it, the first build's code stays. */
  private libraryPlacements(): string[] {
    const { embedded, target } = this;
    const codeAt = new Map<Address, string>();
    for (const { library, address } of [...this.settingOf.keys()].flatMap((name) => prelinkedIn(this.current(name))))
      codeAt.set(address, `codeOf(${qualifiedName(library)}, ${embedded.functionFor(library)})`);
    const released = Object.keys(target.upgrade).flatMap((name) => prelinkedIn(target.build[name] as Artifact));
    for (const { library, address } of released) codeAt.set(address, `${embedded.functionFor(library)}()`);
    return Array.from(codeAt, ([address, code]) => `placeLibrary(${addressLiteral(address)}, ${code});`);
  }

  private withArguments(code: string, { builtConstructor }: Member, args: Hex): string {
    return args === '0x'
      ? code
      : `bytes.concat(${code}, ${this.expressions.encoded(builtConstructor?.inputs ?? [], args)})`;
  }

  private configure(from: Address, to: Address, value: Value, data: Hex): string {
    const { expressions } = this;
    return `configure(${expressions.address(from)}, ${expressions.address(to)}, ${value}, ${expressions.calldata(to, data)});`;
  }

  private deploy({ name, way, calls, upgradeArgs }: DeployedContract): string[] {
    const { system, upgraded, upgrade } = this.target;
    const member = system.member(name);
    // A proxy that is left uninitialized does not get the config's calls.
    const made = way.source === 'usual' && !way.creation ? [] : calls;
    const next = upgrade[name] && this.withArguments(this.codeOf(name), upgraded.member(name), upgradeArgs ?? '0x');
    return [
      ...this.place(member, way, next ? this.copyOf(name) : this.codeOf(name)),
      ...made.flatMap((call) => [
        comment(describeStep(system, call)),
        this.configure(call.from, targetOf(system, call), call.value, calldataOf(system, call)),
      ]),
      ...(next ? [`prepareUpgrade(${this.expressions.address(member.address)}, ${next});`] : []),
    ];
  }

  private place(member: Member, way: Way, bareCode: string): string[] {
    const { expressions } = this;
    const { address, placement, builtConstructor } = member;
    const place = `${expressions.address(address)}, ${addressLiteral(placement.deployer)}`;
    const beacon = (): string => `${this.copyOf('proxy')}, ${this.copyOf('beacon')}`;
    const either = initializationInEitherStyle(member, way);
    if (either)
      return [`deployInEitherStyle(${place}, ${bareCode}, ${expressions.calldata(address, either)}, ${beacon()});`];

    const code = this.withArguments(bareCode, member, encode(builtConstructor?.inputs ?? [], way.constructorArgs));
    const data = way.initializer ? encodeCall(way.initializer.fn, way.initializer.args) : '0x';
    if (way.proxy === 'none')
      return [
        `deployAt(${place}, ${code});`,
        ...(way.initializer ? [this.configure(placement.deployer, address, 0n, data)] : []),
      ];
    const head = `${place}, ${code}, ${expressions.calldata(address, data)}`;
    return [
      way.proxy === 'beacon'
        ? `deployBehindBeacon(${head}, ${beacon()});`
        : `deployBehindProxy(${head}, ${this.copyOf('erc1967')});`,
    ];
  }

  /** Across an upgrade only the second implementation is tried, as no fix would reach the first. */
  private tryToInitialize({ name, way }: DeployedContract): string[] {
    const { expressions, target } = this;
    const isUpgrade = target.upgrade[name] !== undefined;
    const system = isUpgrade ? target.upgraded : target.system;
    const member = system.member(name);
    const title = isUpgrade ? `${name} upgrade` : name;
    if (new Acceptor(target.accept, system, {}).deployment(`${title} ${OPEN_IMPLEMENTATION}`)) return [];
    const either = initializationInEitherStyle(member, way);
    const calls =
      way.proxy === 'none'
        ? [either ?? []].flat()
        : initializerCalls(system, member).map(({ fn, args }) => encodeCall(fn, args));
    const implementation = `${isUpgrade ? 'nextImplementations' : 'implementations'}[${expressions.address(member.address)}]`;
    return calls.map(
      (data) =>
        `tryToInitialize(${stringLiteral(`${title} implementation`)}, ${implementation}, ${expressions.calldata(member.address, data)});`,
    );
  }
}
