/** Which queries to compare: those that are watched from the start, and those that show each predicted change. */
import { type AbiFunction, typesOf } from '../../model/core/abi.ts';
import type { Change } from '../../model/core/changes.ts';
import type { RawLog } from '../../model/core/coding.ts';
import { derivedFunctions } from '../../model/core/generate/derived.ts';
import { strangersIn } from '../../model/core/generate/state-values.ts';
import type { Member } from '../../model/core/member.ts';
import type { FieldChange, Query } from '../../model/core/observation.ts';
import { remembering } from '../../model/core/remembering.ts';
import { ModelError } from '../../model/core/revert.ts';
import type { System } from '../../model/core/system.ts';
import { isReady, type World } from '../../model/core/world.ts';
import { BUILDER } from '../deploy/deployer.ts';
import { recognizeLog } from '../trace/spelling.ts';

const derivedViews = (member: Member, types: string): AbiFunction[] =>
  derivedFunctions(member).filter((fn) => fn.view && typesOf(fn) === types);

/** A user's getters without arguments. They may be worked out from anything, so they are compared after every change. */
const plainGettersOf = remembering((system: System): AbiFunction[] =>
  [...system.members.values()].flatMap((member) => (member.placement.role ? derivedViews(member, '()') : [])),
);

function asQueries(given: readonly Query[], place: string): readonly Query[] {
  const isQuery = (one: Partial<Query> | undefined): boolean =>
    typeof one?.kind === 'string' && Array.isArray(one.args);
  if (Array.isArray(given) && given.every(isQuery)) return given as readonly Query[];
  throw new ModelError(`${place}: must return a list of query(…)`);
}

function watchedOf(world: World, member: Member): Query[] {
  const { system } = world;
  const everyone = [...system.addresses.values(), ...strangersIn(world, [member]), member.placement.deployer, BUILDER];
  return [
    ...member.model.layers.flatMap(({ observation }) =>
      observation?.watch ? asQueries(observation.watch(world, everyone), `${member.name}: observation.watch`) : [],
    ),
    ...derivedViews(member, '()').map(({ label }) => ({ kind: label, args: [] })),
    ...derivedViews(member, '(address)').flatMap(({ label }) =>
      everyone.map((account) => ({ kind: label, args: [account] })),
    ),
  ];
}

/** They cost nothing until a slot that they read is written. */
export function watchedFromStart(world: World): Query[] {
  const { addresses, members } = world.system;
  return [
    ...Array.from(addresses.values(), (account) => ({ kind: 'ether', args: [account] })),
    ...[...members.values()].flatMap((member) => (isReady(world, member) ? watchedOf(world, member) : [])),
  ];
}

/** What an initialization's logs say about who was given powers. */
export function namedInLogs(world: World, logs: readonly RawLog[]): Query[] {
  return logs.flatMap((log) => {
    const [member, decoded] = [world.system.at(log.address), recognizeLog(world.system, log)];
    if (!member || !decoded || !isReady(world, member)) return [];
    const named = { event: decoded.entry, args: decoded.args };
    return member.model.layers.flatMap(({ observation }) => observation?.afterInitialLog?.(named, world) ?? []);
  });
}

function showingOne({ op, path, key = [] }: Change, before: World, after: World): Query[] {
  const { system } = after;
  const [contract = '', name = ''] = path as string[];
  if (contract === 'ether') return [{ kind: 'ether', args: key }];
  const member = system.members.get(contract);
  if (member === undefined) return [];
  if (!isReady(before, member))
    return name === 'initialized' ? watchedOf(after, member) : showingOne({ op, path, key }, after, after);

  const change = { key, isNew: op === 'add', before, after };
  const field = member.model.fields.get(name);
  if (field === undefined)
    throw new ModelError(
      `${contract}: a rule writes state.${name}, which "state" does not declare, so nothing would compare it`,
    );
  const queries: Query[] = [];
  for (const showing of field.shownBy) {
    if (typeof showing === 'string') queries.push({ kind: member.getterFor(showing, key.length), args: key });
    else {
      const given = asQueries(showing(change as FieldChange<never>), `${contract}: state.${name}.shownBy`);
      for (const query of given) queries.push(query);
    }
  }
  for (const [other, observation] of system.observations)
    if (observation.afterOthersChange && other !== member && isReady(after, other))
      queries.push(...observation.afterOthersChange(contract, name, change));
  return queries;
}

/** The queries through which a step's changes to the model's state can be seen. Some state has no getter. */
export function showingChanges(changes: readonly Change[], before: World, after: World): Query[] {
  if (changes.length === 0) return [];
  const { system } = after;
  const queries: Query[] = [];
  for (const change of changes) for (const query of showingOne(change, before, after)) queries.push(query);
  for (const { contract, label } of plainGettersOf(system))
    if (isReady(after, system.member(contract))) queries.push({ kind: label, args: [] });
  return queries;
}
