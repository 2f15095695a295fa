/** Checks a config, and turns it into a system and default options. */
import path from 'node:path';
import { Contract, defineContract } from '../../model/core/contract.ts';
import { checkInvariants, type Invariant } from '../../model/core/invariant.ts';
import type { Placement } from '../../model/core/member.ts';
import { ModelError } from '../../model/core/revert.ts';
import { System } from '../../model/core/system.ts';
import { toAddress } from '../../model/core/values.ts';
import { PLUMBING } from '../build/build.ts';
import { isArtifactFile, type NamedContract } from '../build/options.ts';
import {
  asBoolean,
  asList,
  asObject,
  asString,
  FieldError,
  type JsonObject,
  mismatch,
  within,
  withKeys,
} from '../trace/fields.ts';
import type { Config, ContractConfig } from './config.ts';

export interface Resolved {
  /** For messages. */
  readonly place: string;
  readonly system: System;
  /** The contracts that the config has an entry for. */
  readonly named: Readonly<Record<string, NamedContract>>;
  readonly defaults: Pick<
    Config,
    'artifacts' | 'upgradeTo' | 'suite' | 'time' | 'workers' | 'keepGoing' | 'engine' | 'strictWrites'
  >;
  /** Not checked yet, since its entries name things in the build. */
  readonly accept: readonly unknown[];
}

type Check = (json: unknown, field: string) => unknown;

/** The first of a user's contracts is deployed by this account, and the next by the one after. Traces depend on it. */
const FIRST_DEPLOYER = { contracts: 0xde0100n, helpers: 0xde0200n };
const MAX_CONTRACTS = 256;
/** A name is also a field of the world. */
const NAME = /^[a-z][A-Za-z0-9]*$/;
const RESERVED = ['system', 'timestamp', 'blockNumber', 'ether', 'all', 'builder', ...Object.keys(PLUMBING)];

const oneOf =
  (...choices: readonly unknown[]): Check =>
  (json, field) => {
    if (!choices.includes(json))
      throw mismatch(json, field, choices.map((choice) => JSON.stringify(choice)).join(' or '));
  };
const instanceOf =
  (type: abstract new (...args: never) => unknown, expected: string): Check =>
  (json, field) => {
    if (!(json instanceof type)) throw mismatch(json, field, expected);
  };
const asNumber: Check = (json, field) => {
  if (typeof json !== 'number' || !(json > 0)) throw mismatch(json, field, 'a number above 0');
};

const CONTRACT_KEYS: Record<keyof ContractConfig, Check> = {
  contract: asString,
  upgradeContract: asString,
  model: instanceOf(Contract, 'a description, such as timelock.extend({ … }) or defineContract({ … })'),
  args: asList,
  constructorArgs: asList,
  initializer: (json, field) => json === false || asString(json, field),
  proxy: oneOf('beacon', 'erc1967', 'none'),
  calls: asList,
  start: oneOf('read'),
};

const DEFAULTS: Record<keyof Resolved['defaults'], Check> = {
  artifacts: asString,
  upgradeTo: asString,
  suite: asString,
  time: asNumber,
  workers: asNumber,
  keepGoing: asBoolean,
  engine: oneOf('fast', 'plain'),
  strictWrites: asBoolean,
};

const OTHER_KEYS: Record<string, Check> = {
  contracts: asObject,
  helpers: asObject,
  invariants: asList,
  accept: asList,
  system: instanceOf(System, 'a system from defineSystem({ … })'),
};

/** A name that another file does not export is imported as undefined, and what it should check would go unchecked. */
const NEVER_UNDEFINED = ['model', 'invariants', 'contracts'];

/** Only the last would be evaluated. Contracts that share a description share its invariants. */
function checkDistinctIds({ members }: System): void {
  const owners = new Map<string, readonly [string, Invariant]>();
  for (const { name, model } of members.values()) {
    for (const invariant of model.invariants) {
      const [other, rival = invariant] = owners.get(invariant.id) ?? [];
      if (rival !== invariant)
        throw new FieldError('', `${other} and ${name} both have an invariant with the ID ${invariant.id}`);
      owners.set(invariant.id, [name, invariant]);
    }
  }
}

export function checkKeys(json: unknown, field: string, checks: Record<string, Check>): JsonObject {
  const object = withKeys(json, field, checks);
  for (const [key, value] of Object.entries(object))
    if (value !== undefined || NEVER_UNDEFINED.includes(key)) checks[key]?.(value, field ? `${field}.${key}` : key);
  return object;
}

function contractConfig(json: unknown, field: string): ContractConfig {
  if (json instanceof Contract) throw new FieldError(field, 'a description goes under "model": { model: … }');
  return typeof json === 'string' ? { contract: json } : checkKeys(json, field, CONTRACT_KEYS);
}

export const isFreeName = (name: string, taken: readonly string[]): boolean =>
  NAME.test(name) && !taken.includes(name) && !RESERVED.includes(name) && !(name in {});

function checkName(name: string, field: string, taken: readonly string[]): void {
  if (!NAME.test(name)) throw new FieldError(field, 'a name must be letters and digits, and start with a small letter');
  if (!isFreeName(name, taken)) throw new FieldError(field, 'this name is taken; choose another');
}

/** @param file Nothing for a config that a program passed as a value. */
export function resolveConfig(config: Config, file: string | undefined, bundled: System): Resolved {
  const place = file ?? 'config';
  const located = (relative: string): string =>
    file === undefined || path.isAbsolute(relative) ? relative : path.join(path.dirname(file), relative);
  return within(place, () => {
    const base = config.system instanceof System ? config.system : bundled;
    const roles = [...base.members.values()].filter(({ placement }) => placement.role).map(({ name }) => name);
    const json = checkKeys(config, '', {
      ...DEFAULTS,
      ...Object.fromEntries(roles.map((name) => [name, contractConfig])),
      ...OTHER_KEYS,
    });
    const named: Record<string, NamedContract> = {};

    function configured(name: string, field: string, entry: unknown, placement: Placement): [string, Placement] {
      const { contract, upgradeContract, model = placement.model, ...deployment } = contractConfig(entry, field);
      const choice = (value: string | undefined): string | undefined =>
        value !== undefined && isArtifactFile(value) ? located(value) : value;
      named[name] = { key: `${place}: ${field}`, choice: choice(contract), upgradeChoice: choice(upgradeContract) };
      if (placement.bundled !== undefined && model.layers[0] !== placement.model.layers[0])
        throw new FieldError(
          `${field}.model`,
          `must extend the ${placement.role?.title}'s description. A contract of another kind goes in "contracts".`,
        );
      const taken = [...base.members.values()].find(
        (member) => member.name !== name && member.model.layers[0] === model.layers[0],
      );
      if (taken)
        throw new FieldError(
          `${field}.model`,
          `extends the description of ${taken.name}, so it must be given under that key`,
        );
      return [name, { ...placement, model, deployment: { ...deployment, place: `${place}: ${field}` } }];
    }

    function added(table: keyof typeof FIRST_DEPLOYER): [string, Placement][] {
      const entries = Object.entries(config[table] ?? {});
      if (entries.length > MAX_CONTRACTS)
        throw new FieldError(table, `has more than the limit of ${MAX_CONTRACTS} contracts`);
      return entries.map(([name, entry], i) => {
        const field = `${table}.${name}`;
        checkName(name, field, [...base.addresses.keys(), ...Object.keys(named)]);
        const needed = table === 'helpers' ? 'contract' : 'model';
        CONTRACT_KEYS[needed](contractConfig(entry, field)[needed], `${field}.${needed}`);
        const role = { title: name, testedWith: table === 'helpers' ? '' : name };
        return configured(name, field, entry, {
          model: defineContract({ abi: [] }),
          deployer: toAddress(FIRST_DEPLOYER[table] + BigInt(i)),
          role,
        });
      });
    }

    try {
      checkInvariants(config.invariants ?? []);
    } catch (error) {
      throw error instanceof ModelError ? new FieldError('', error.message) : error;
    }
    const { definition } = base;
    const placements = Object.entries(definition.contracts);
    // In the order of deployment: whatever a constructor may call comes before it.
    const contracts = [
      ...placements.filter(([, { role }]) => !role),
      ...added('helpers'),
      ...placements
        .filter(([, { role }]) => role)
        .map(([name, placement]) =>
          json[name] === undefined ? [name, placement] : configured(name, name, json[name], placement),
        ),
      ...added('contracts'),
    ];
    const invariants = [...(definition.invariants ?? []), ...(config.invariants ?? [])];
    const { artifacts, upgradeTo, suite, time, workers, keepGoing, engine, strictWrites, accept = [] } = config;
    const system = new System({
      ...definition,
      contracts: Object.fromEntries(contracts) as Record<string, Placement>,
      invariants,
    });
    checkDistinctIds(system);
    return {
      place,
      system,
      named,
      defaults: {
        artifacts: artifacts && located(artifacts),
        upgradeTo: upgradeTo && located(upgradeTo),
        suite,
        time,
        workers,
        keepGoing,
        engine,
        strictWrites,
      },
      accept,
    };
  });
}
