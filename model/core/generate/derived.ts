/** Flows for the functions that a description or an extension says nothing more about than their ABI and their rules. */
import fc from 'fast-check';
import { type AbiFunction, allFit, declarationOf, parseEntry } from '../abi.ts';
import type { Member } from '../member.ts';
import { tryPredict } from '../predict.ts';
import { remembering } from '../remembering.ts';
import { ModelError } from '../revert.ts';
import type { Call } from '../steps.ts';
import { DAYS, type Value } from '../values.ts';
import { stateOf } from '../world.ts';
import { arbitraryFor, argumentsFor } from './arbitraries.ts';
import { reading, revisit, valid, validAndMutated } from './flows.ts';
import type { Weighted } from './random.ts';
import { type CallBuilder, type Flow, type Scenario, type Script, waitUntil, withoutSetup } from './scenario.ts';
import { leavesIn } from './state-values.ts';
import { atThresholds } from './thresholds.ts';

/** How often the model is asked before a call that it refuses has to do. */
const MAX_TRIES = 40;
const ETHER = fc.oneof(fc.constant(0n), fc.bigInt(1n, 5000n), fc.bigInt(1n, 10n ** 19n));
const FAR_FUTURE = 100n * 365n * DAYS;

function ownArguments(member: Member, fn: AbiFunction, scenario: Scenario): readonly Value[] | undefined {
  const given = member.model.layers.findLast(({ generators }) => generators?.arguments?.[fn.name]);
  const drawn = given?.generators?.arguments?.[fn.name];
  if (drawn === undefined) return undefined;
  const args: unknown = scenario.random.draw(typeof drawn === 'function' ? drawn(scenario) : drawn);
  if (Array.isArray(args) && allFit(fn.inputs, args)) return args as Value[];
  // They may be meant for an overload.
  if (member.allFunctions.some((other) => other !== fn && other.name === fn.name)) return undefined;
  throw new ModelError(
    `generators.arguments.${fn.name}: must give a list of (${declarationOf(fn.inputs)}), but gave ${String(args)}`,
  );
}

function someCall(member: Member, fn: AbiFunction, scenario: Scenario): Call {
  const { random, actor, actors } = scenario;
  const args = ownArguments(member, fn, scenario) ?? random.draw(argumentsFor(fn.inputs, scenario));
  return { from: actor ?? random.pick(actors), call: fn.label, args, value: fn.payable ? random.draw(ETHER) : 0n };
}

/** Looks for a call that the model accepts. It redraws one input at a time, and keeps what gets past a check. */
function builderFor(member: Member, fn: AbiFunction): CallBuilder {
  const hasOwnArguments = member.model.layers.some(({ generators }) => generators?.arguments?.[fn.name]);
  return withoutSetup((scenario) => {
    const { random, world } = scenario;
    const errors: string[] = [];
    let best = someCall(member, fn, scenario);
    for (let call = best, tries = 0; tries < MAX_TRIES; tries++) {
      const outcome = tryPredict(world, call)?.outcome;
      if (outcome?.ok) return call;
      if (outcome && !errors.includes(outcome.error)) errors.push(outcome.error);
      if (outcome?.error === errors.at(-1)) best = call;
      const place = random.below(fn.inputs.length + 2);
      const parameter = hasOwnArguments ? undefined : fn.inputs[place];
      if (parameter) call = { ...best, args: best.args.with(place, random.draw(arbitraryFor(parameter, scenario))) };
      else if (place === fn.inputs.length) call = { ...best, from: scenario.actor ?? random.pick(scenario.actors) };
      else call = { ...someCall(member, fn, scenario), from: best.from };
    }
    return best;
  });
}

/** Waits until a time that the state holds, or the sum of two numbers in it, or part of the way there. */
function passTime(member: Member): Flow {
  return function* (scenario): Script {
    const { random, world } = scenario;
    const now = world.timestamp;
    const numbers = leavesIn(stateOf(world, member)).filter((leaf) => typeof leaf === 'bigint');
    const sums = numbers
      .slice(0, 30)
      .flatMap((one) => [one, now + one, ...numbers.slice(0, 30).map((other) => one + other)]);
    const time = random.maybe(sums.filter((sum) => sum > now && sum < now + FAR_FUTURE)) ?? now + 30n * DAYS;
    const part = now + random.between(1n, (time - now) / random.pick([1n, 3n, 10n]));
    yield* waitUntil(scenario, random.chance(0.3) ? time + random.pick([-1n, 0n, 1n]) : part);
  };
}

/** The contract is sent ether, or is named in a call to another contract, which is how it comes by tokens. */
function gifts(member: Member): Flow {
  return function* (scenario): Script {
    const { random, system } = scenario;
    if (random.chance(0.4))
      return yield { from: random.pick(system.people), call: member.name, args: [], value: random.draw(ETHER) };
    const mints = [...system.members.values()].flatMap(({ functions }) => functions.get('mint(address,uint256)') ?? []);
    const mint = random.maybe(mints.filter(({ status }) => status === 'modelled'));
    if (mint)
      yield {
        from: random.pick(system.people),
        call: mint.label,
        args: [member.address, random.draw(ETHER)],
        value: 0n,
      };
  };
}

/** The functions that the layers add, or have a rule or arguments for. */
export function derivedFunctions({ model, allFunctions }: Member): AbiFunction[] {
  const names = model.derived.flatMap(({ abi = [], rules = {}, generators }) => [
    ...abi.map((declaration) => parseEntry(declaration).name),
    ...Object.keys({ ...rules, ...generators?.arguments }),
  ]);
  return allFunctions.filter(({ name, status }) => status === 'modelled' && names.includes(name));
}

/** Each state-changing function's builder. Another contract can be made to make these calls too. */
export const derivedBuilders = remembering((member: Member): CallBuilder[] =>
  derivedFunctions(member)
    .filter(({ view }) => !view)
    .map((fn) => builderFor(member, fn)),
);

/** However many functions there are, their flows together weigh about a third of what a bundled contract's do. */
export const derivedFlows = remembering((member: Member): Weighted<Flow> => {
  const { model } = member;
  if (model.derived.length === 0) return [];
  const builders = derivedBuilders(member);
  const inherited = model.layers.flatMap(({ generators }) => generators?.builders ?? []);
  const views = derivedFunctions(member).filter(({ view }) => view);
  const viewBuilders = views.filter(({ inputs }) => inputs.length > 0).map((fn) => builderFor(member, fn));
  const searched = [...builders, ...inherited, ...viewBuilders];
  const isFromNothing = model.derived[0] === model.layers[0];
  return [
    ...builders.flatMap((builder) => validAndMutated(Math.min(4, 9 / builders.length), builder, 4)),
    ...viewBuilders.map((builder) => [1 / viewBuilders.length, valid(builder)] as const),
    [2, reading((scenario) => views.map((fn) => someCall(member, fn, scenario)))],
    [searched.length > 0 ? (isFromNothing ? 2 : 7) : 0, atThresholds(searched)],
    [isFromNothing ? 4 : 1, passTime(member)],
    [isFromNothing ? 3 : 0, gifts(member)],
    [isFromNothing ? 1 : 0, revisit],
  ];
});
