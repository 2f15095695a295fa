/** The contracts that have a spec page, each with its rules read from the source. */
import { deuss } from '../../model/index.ts';
import { type Described, withRules } from './rules.ts';
import { functionsIn, type ModelFunction } from './source.ts';

export const subjects = ['escrow', 'timelock'] as const;
export type Subject = (typeof subjects)[number];

export const custody = functionsIn('escrow/custody');

function isExternal(subject: Subject, { name }: ModelFunction): boolean {
  return name === 'receive' || deuss.member(subject).functions.has(name);
}

const externalRules = (subject: Subject): ModelFunction[] =>
  functionsIn(`${subject}/rules`).filter((fn) => isExternal(subject, fn));

export const internalRules = (subject: Subject): ModelFunction[] =>
  functionsIn(`${subject}/rules`).filter((fn) => !isExternal(subject, fn));

/** The functions that have an entry of their own. Internal rules are unfolded into these. */
export const described: Record<Subject, Described[]> = {
  escrow: withRules([...externalRules('escrow'), ...custody]),
  timelock: withRules(externalRules('timelock')),
};
