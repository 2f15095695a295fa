/** Which flows a sequence chooses from, and how often. */
import type { AddedFlow } from '../../model/core/generate/added.ts';
import { derivedFlows } from '../../model/core/generate/derived.ts';
import type { Generators } from '../../model/core/generate/generators.ts';
import type { Random, Weighted } from '../../model/core/generate/random.ts';
import type { Flow } from '../../model/core/generate/scenario.ts';
import type { Member } from '../../model/core/member.ts';
import type { System } from '../../model/core/system.ts';
import { entrancesOf, mayWrite } from './entrances.ts';

export interface Entry {
  readonly flow: Flow;
  /** The name of the handler, if it is one. */
  readonly handler?: string;
}

const HANDLER_WEIGHT = 0.7;
const USUAL_SHARE = 2;

export function generatorsOf({ model }: Member): Generators[] {
  return model.layers.flatMap(({ generators }) => generators ?? []);
}

/** The setting of the last extension that has one. */
export function settingOf<Key extends keyof Generators>(member: Member, key: Key): Generators[Key] {
  return member.model.layers.findLast(({ generators }) => generators?.[key] !== undefined)?.generators?.[key];
}

/** The contracts take turns, each as often as its share says. */
export function turnsOf(subjects: readonly Member[]): Member[] {
  const shares = subjects.map((subject) => settingOf(subject, 'share') ?? USUAL_SHARE);
  const rounds = Array.from({ length: Math.max(1, ...shares) }, (_, round) => round);
  return rounds.flatMap((round) => subjects.filter((_, i) => round === 0 || round < (shares[i] ?? 0)));
}

const entries = (flows: Weighted<Flow>): Weighted<Entry> => flows.map(([weight, flow]) => [weight, { flow }]);

function handlersOf(subject: Member): Weighted<Entry> {
  const handlers = generatorsOf(subject).flatMap(({ handlers = {} }) => Object.entries(handlers));
  return handlers.map(([handler, flow]) => [HANDLER_WEIGHT, { flow, handler }]);
}

/** Those of the contracts that support it too. */
function entriesOf(system: System, subject: Member): Weighted<Entry> {
  const flows = system
    .testedWith([subject.name])
    .flatMap((member) => [...generatorsOf(member).flatMap(({ flows = [] }) => flows), ...derivedFlows(member)]);
  const applies = ({ needsAddedOn }: AddedFlow): boolean =>
    needsAddedOn === undefined || entrancesOf(system).some((one) => one.member.name === needsAddedOn && mayWrite(one));
  return [...entries(flows.filter(([, flow]) => applies(flow))), ...handlersOf(subject)];
}

/** Some flows are played down and others favoured, differently each time, so that rare combinations come together. */
export function mixFor(system: System, subjects: readonly Member[], index: number, random: Random): Weighted<Entry> {
  const alone = turnsOf(subjects).map((subject) => [subject]);
  const themes = subjects.length > 1 ? [...alone.toSpliced(3, 0, [...subjects]), subjects] : alone;
  const theme = themes[index % themes.length] ?? subjects;
  const isJoint =
    theme.length > 1 && system.subjects.every((subject) => !subject.placement.bundled || theme.includes(subject));
  const all = [
    ...theme.flatMap((subject) => entriesOf(system, subject)),
    ...entries((isJoint && system.definition.jointFlows) || []),
  ];
  return all.map(([weight, entry]) => [weight * random.pick([0.1, 0.5, 1, 1, 1, 1, 2, 3]), entry]);
}

/** Those of a mix that are about added functions. */
export function addedIn(mix: Weighted<Entry>): Weighted<Flow> {
  return mix.flatMap(([weight, { flow }]) => ((flow as AddedFlow).needsAddedOn ? [[weight, flow] as const] : []));
}

/** The handlers alone, as in the harness that they come from. */
export function handlerMix(subjects: readonly Member[]): Weighted<Entry> {
  return subjects.flatMap((subject) => {
    const beside = settingOf(subject, 'besideHandlers');
    return [...entries(beside ? [[HANDLER_WEIGHT, beside]] : []), ...handlersOf(subject)];
  });
}
