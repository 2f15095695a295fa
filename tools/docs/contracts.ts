/** The contracts that have a spec page, each with its rules read from the source. */
import { deuss } from '../../model/index.ts';
import { type Described, withRules } from './rules.ts';
import { functionsIn, type ModelFunction } from './source.ts';

export const subjects = ['escrow', 'timelock', 'assets', 'bond'] as const;
export type Subject = (typeof subjects)[number];

/** The name of each one's folder in the model, and of its page. */
export const folderOf = (subject: Subject): string => (subject === 'assets' ? 'asset-manager' : subject);

export const custody = functionsIn('escrow/custody');

/** The functions that the escrow, the asset manager and the bond share. They have a page of their own. */
export const ownership = withRules(functionsIn('shared/ownership-rules'));

const modules: Record<Subject, string[]> = {
  escrow: ['escrow/rules', 'shared/admin'],
  timelock: ['timelock/rules'],
  assets: ['asset-manager/rules', 'shared/admin'],
  bond: ['bond/moves', 'bond/rules', 'bond/views'],
};

function isExternal(subject: Subject, { name }: ModelFunction): boolean {
  return name === 'receive' || deuss.member(subject).functions.has(name);
}

const rulesOf = (subject: Subject): ModelFunction[] => modules[subject].flatMap(functionsIn);
const externalRules = (subject: Subject): ModelFunction[] => rulesOf(subject).filter((fn) => isExternal(subject, fn));

export const internalRules = (subject: Subject): ModelFunction[] =>
  rulesOf(subject).filter((fn) => !isExternal(subject, fn));

/** The functions that have an entry of their own. Internal rules are unfolded into these. */
export const described: Record<Subject, Described[]> = {
  escrow: withRules([...externalRules('escrow'), ...custody]),
  timelock: withRules(externalRules('timelock')),
  assets: withRules(externalRules('assets')),
  bond: withRules(externalRules('bond')),
};
