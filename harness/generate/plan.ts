/** What each sequence is for, going by its index: the world that it starts in, and what it does first. */
import { derivedBuilders } from '../../model/core/generate/derived.ts';
import { everyMutation } from '../../model/core/generate/mutate.ts';
import type { Flow } from '../../model/core/generate/scenario.ts';
import { isAddress, leavesIn } from '../../model/core/generate/state-values.ts';
import type { Member } from '../../model/core/member.ts';
import { predictCreation, tryPredict } from '../../model/core/predict.ts';
import { Revert } from '../../model/core/revert.ts';
import type { Call, Setup } from '../../model/core/steps.ts';
import type { System } from '../../model/core/system.ts';
import { blankWorld, isReady } from '../../model/core/world.ts';
import { otherArguments, otherInitializers, usualCreation } from '../deploy/ways.ts';
import { generatorsOf, settingOf, turnsOf } from './mix.ts';

export interface SequenceId {
  readonly seed: number;
  readonly index: number;
  /** The names of the contracts under test. */
  readonly subjects: readonly string[];
  /** Whether there is a second build to upgrade to. */
  readonly upgrades: boolean;
}

/** Tours and marathons are much the same each time, so they take up only some rounds of each period. */
const ROUNDS_PER_PERIOD = 60;
const TOURS_PER_PERIOD = 12;
const FIRST_MARATHON = 5;
const HANDLERS_EVERY = 32;
const SURVEY_EVERY = 32;
const FIRST_SURVEY = 3;
const INITIALIZE_TRIES = 40;

/** Sequences come in rounds of one of each kind. Those about initializing are very short. */
const KINDS = ['mixed', 'tour', 'initializing', 'mixed'] as const;
const kindOf = ({ index }: SequenceId): (typeof KINDS)[number] | undefined => KINDS[index % KINDS.length];
const roundOf = ({ index }: SequenceId): number => Math.floor(index / KINDS.length);
const membersOf = (system: System, names: readonly string[]): Member[] => names.map((name) => system.member(name));

export const isForHandlers = ({ index }: SequenceId): boolean => index % HANDLERS_EVERY === HANDLERS_EVERY - 1;

function withOtherArguments(system: System, subjects: readonly Member[]): Setup[] {
  const lists = subjects.map((subject) => otherArguments(system, subject));
  return Array.from({ length: Math.max(...lists.map(({ length }) => length)) }, (_, i) => ({
    ...system.usualSetup,
    deployWith: Object.fromEntries(subjects.flatMap(({ name }, k) => (lists[k]?.[i] ? [[name, lists[k][i]]] : []))),
  }));
}

function withOtherInitializers(system: System, subjects: readonly Member[]): Setup[] {
  return subjects.flatMap((subject) =>
    otherInitializers(subject).map(({ signature }) => ({
      ...system.usualSetup,
      initializers: { [subject.name]: signature },
    })),
  );
}

/** A supporting contract is deployed otherwise only where that must be refused, as the flows count on its usual state. */
function withRefusedArguments(system: System, member: Member): Setup[] {
  const creation = usualCreation(member);
  if (member.isSubject || !creation || creation !== member.creation) return [];
  return (member.placement.otherArgs ?? [])
    .filter((args) => args.length === creation.inputs.length)
    .filter((args) => predictCreation(blankWorld(system), member, creation, args) instanceof Revert)
    .map((args) => ({ ...system.usualSetup, deployWith: { [member.name]: args } }));
}

function withVariedArguments(system: System, names: readonly string[]): Setup[] {
  const refused = system.testedWith(names).flatMap((member) => withRefusedArguments(system, member));
  return [...withOtherArguments(system, membersOf(system, names)), ...refused];
}

/** Every way of deploying the contracts that is tried beside the usual one. */
export function otherDeployments(system: System, names: readonly string[]): Setup[] {
  return [...withOtherInitializers(system, membersOf(system, names)), ...withVariedArguments(system, names)];
}

/** The worlds take turns, so that even a short run visits them all. */
export function setupFor(system: System, id: SequenceId): Setup {
  const { usualSetup, definition } = system;
  const subjects = membersOf(system, id.subjects);
  if (kindOf(id) === 'initializing') {
    const varied = withVariedArguments(system, id.subjects);
    const canWait = subjects.some((subject) => settingOf(subject, 'initialize'));
    const blank = { ...usualSetup, initialize: !canWait };
    const worlds = canWait ? varied.toSpliced(1, 0, blank) : varied;
    return worlds[roundOf(id) % (canWait ? ROUNDS_PER_PERIOD : varied.length)] ?? blank;
  }
  // A build's own initializer is the one that its authors use, so it has whole sequences.
  const own = id.index % KINDS.length === KINDS.length - 1 ? withOtherInitializers(system, subjects) : [];
  return own[roundOf(id) % own.length] ?? { ...usualSetup, ...definition.switchesFor?.(id.index, id.subjects) };
}

/** Initializes whatever the suite tests, with arguments of all sorts. Only one call can succeed, so it comes last. */
const initializeContracts: Flow = function* (scenario) {
  for (const subject of scenario.subjects) {
    const builder = isReady(scenario.world, subject) ? undefined : settingOf(subject, 'initialize');
    let accepted: Call | undefined;
    for (let tries = 0; builder && tries < INITIALIZE_TRIES; tries++) {
      const step = yield* builder(scenario);
      if (step && tryPredict(scenario.world, step)?.outcome.ok === false) yield step;
      else accepted ??= step;
    }
    if (accepted) yield accepted;
  }
};

/** Asks each getter that takes an account about those that the contracts were deployed with, if not the usual ones. */
export function askingAbout({ deployWith = {} }: Setup): Flow {
  return function* ({ system }) {
    for (const [name, args] of Object.entries(deployWith))
      for (const { label, view, status, inputs } of system.member(name).allFunctions)
        if (view && status === 'modelled' && inputs.length === 1 && inputs[0]?.type === 'address')
          for (const account of new Set(leavesIn(args).filter(isAddress)))
            yield { from: system.definition.outsider, call: label, args: [account], value: 0n };
  };
}

/** The contract whose turn it is has its tour, and then one of its derived functions is tried with every mutation. */
function tourFor(subjects: readonly Member[], round: number): Flow | undefined {
  const turns = turnsOf(subjects);
  const subjectAt = (turn: number): Member => turns[turn % turns.length] as Member;
  const subject = subjectAt(round);
  const turn = Array.from({ length: round }, (_, earlier) => subjectAt(earlier)).filter(
    (one) => one === subject,
  ).length;
  const [tour, derived] = [settingOf(subject, 'tour')?.(turn), derivedBuilders(subject)];
  const builder = derived[turn % derived.length];
  return (
    tour &&
    function* (scenario) {
      yield* tour(scenario);
      if (builder) yield* everyMutation(scenario, builder);
    }
  );
}

function surveyOf(members: readonly Member[]): Flow | undefined {
  const surveys = members.flatMap((member) => settingOf(member, 'survey') ?? []);
  if (surveys.length === 0) return undefined;
  return function* (scenario) {
    for (const survey of surveys) yield* survey(scenario);
  };
}

/** What a sequence does before its random flows, if anything. */
export function openingFor(system: System, id: SequenceId): Flow | undefined {
  if (!setupFor(system, id).initialize) return initializeContracts;
  const subjects = membersOf(system, id.subjects);
  if (id.index % SURVEY_EVERY === FIRST_SURVEY) return surveyOf(system.testedWith(id.subjects));
  const round = roundOf(id) % ROUNDS_PER_PERIOD;
  if (kindOf(id) === 'tour') return round < TOURS_PER_PERIOD ? tourFor(subjects, round) : undefined;
  const marathons = subjects
    .toReversed()
    .flatMap(generatorsOf)
    .flatMap(({ marathons = [] }) => marathons);
  return id.index % KINDS.length === 0 ? marathons[round - FIRST_MARATHON] : undefined;
}
