// @ts-nocheck
/** The Solidity that puts the world on the chain, in the order and from the accounts of `chain/deploy.ts`. */
import { type Call, calldataOf, functionOf, type Setup } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import { blankWorld } from '../../model/core/world.ts';
import { initializations } from '../../model/deuss/genesis.ts';
import { type ContractName, contractNames, contracts, deployers } from '../../model/names.ts';
import { type Artifact, REPLACEABLE, type Replaceable, type Subject } from '../build/build.ts';
import { type Target, variantOf } from '../lockstep/target.ts';
import { describeStep } from '../trace/describe.ts';
import { EmbeddedCode } from './embedded.ts';
import { addressExpression, addressLiteral, calldataExpression } from './expressions.ts';
import { block, comment, spaced, stringLiteral } from './text.ts';

/** The artifact that the project's own contract stands for. Across an upgrade, that is the newer one. */
function currentOf({ build, upgrade }: Target, role: Replaceable): Artifact {
  return upgrade[role] ?? build[role];
}

const settingOf = (role: Replaceable): string => `${role.toUpperCase()}_ARTIFACT`;

const qualifiedName = ({ source, name }: Artifact): string =>
  stringLiteral(source === undefined ? name : `${source}:${name}`);

/** The libraries at fixed addresses that an artifact needs, itself or through other libraries. */
function prelinkedIn(root: Artifact): Artifact['prelinked'] {
  const reached = new Set([root]);
  for (const { links, prelinked } of reached) for (const { library } of [...links, ...prelinked]) reached.add(library);
  return [...reached].flatMap(({ prelinked }) => prelinked);
}

/** An address holds one library, so where both builds use it, the first build's code stays. */
function libraryPlacements(target: Target, embedded: EmbeddedCode): string[] {
  const codeAt = new Map<Address, string>();
  const projects = REPLACEABLE.flatMap((role) => prelinkedIn(currentOf(target, role)));
  for (const { library, address } of projects)
    codeAt.set(address, `codeOf(${qualifiedName(library)}, OPTIONAL, ${embedded.functionFor(library)})`);
  const released = REPLACEABLE.flatMap((role) => (target.upgrade[role] ? prelinkedIn(target.build[role]) : []));
  for (const { library, address } of released) codeAt.set(address, `${embedded.functionFor(library)}()`);
  return Array.from(codeAt, ([address, code]) => `placeLibrary(${addressLiteral(address)}, ${code});`);
}

/** The constants that a user may want to edit. */
export function settings(target: Target): string[] {
  const artifacts = REPLACEABLE.map(
    (role) => `string constant ${settingOf(role)} = ${qualifiedName(currentOf(target, role))};`,
  );
  const isUsers = REPLACEABLE.some((role) => !currentOf(target, role).bundled);
  return [
    '// The contracts to take from this project, as "Name" or "path/File.sol:Name".',
    ...artifacts,
    '',
    '// Whether a project that has none of them may test the embedded copies instead. They are',
    isUsers
      ? '// the build that this file was exported from.'
      : "// Lockstep's bundled contracts, so a pass would say nothing about yours.",
    `bool constant MAY_TEST_EMBEDDED = ${isUsers};`,
  ];
}

/** @returns the function `deployWorld`, and those that hold the embedded code. */
export function deployment(target: Target, setup: Setup, subjects: readonly Subject[]): string[] {
  const { build, upgrade } = target;
  const embedded = new EmbeddedCode();
  const initializationOf = (contract: ContractName, initialize: boolean): Call | undefined =>
    initializations({ ...setup, initialize }, { ...variantOf(build), constructed: [] }).find(
      (step) => functionOf(step)?.contract === contract,
    );

  function deploy(contract: ContractName): string[] {
    const place = `${contract}, ${addressLiteral(deployers[contract])}`;
    const first = embedded.functionFor(build[contract]);
    const role = REPLACEABLE.find((replaceable) => replaceable === contract);
    if (role === undefined) return [`deployAt(${place}, ${first}());`];

    const need = subjects.some((subject) => subject === role) ? 'REQUIRED' : 'OPTIONAL';
    const current = `codeOf(${settingOf(role)}, ${need}, ${embedded.functionFor(currentOf(target, role))})`;
    // Even where the proxy is left uninitialized, the call is needed to try it on the implementation.
    const initialization = initializationOf(role, true) as Call;
    const isInitialized = initializationOf(role, setup.initialize) !== undefined;
    return [
      comment(`${describeStep(initialization)}${isInitialized ? '' : ', which the proxy does not get'}`),
      `initialization = ${calldataExpression(contracts[role], calldataOf(initialization))};`,
      `deployProtocol(${place}, ${upgrade[role] ? `${first}()` : current}, initialization, ${isInitialized});`,
      ...(upgrade[role] ? [`prepareUpgrade(${role}, ${current}, initialization);`] : []),
    ];
  }

  const { timestamp, blockNumber, ether } = blankWorld();
  const body = [
    `chooseBuild([${REPLACEABLE.map(settingOf).join(', ')}]);`,
    `startChain(${timestamp}, ${blockNumber});`,
    ...[
      ...new Set([
        ...ether
          .entries()
          .map(([[account]]) => account)
          .sort(),
        ...Object.values(contracts),
      ]),
    ].map((account) => {
      const name = addressExpression(account);
      return `addAccount(${name}, "${name}", ${ether.get(account)});`;
    }),
    ...libraryPlacements(target, embedded),
    'bytes memory initialization;',
    ...contractNames.flatMap(deploy),
  ];
  const plumbing = (['beacon', 'proxy'] as const).map((part) =>
    block(`function ${part}Code() internal pure override returns (bytes memory)`, [
      `return ${embedded.functionFor(build[part])}();`,
    ]),
  );
  return spaced([
    block('function deployWorld() internal during("deployment")', body),
    ...plumbing,
    ...embedded.functions,
  ]);
}
