/** One step in full: its call tree, events and state diff. */
import { printable } from '../../printable.ts';
import type { CallAccount, StepAccount } from '../report.ts';
import { indent } from './layout.ts';

export const headline = ({ step, id }: StepAccount): string => printable(id ? `${step}  # ${id}` : step);

function callTree(calls: readonly CallAccount[]): string[] {
  return calls.flatMap(({ call, outcome, inner }) => [`call   ${call} ${outcome}`, ...indent(callTree(inner))]);
}

/** The model's value is given where it differs. */
export function effectsOf({ model, bytecode, calls, changes, unpredicted }: StepAccount): string[] {
  const expected = (wanted: string | undefined, actual: string): string =>
    wanted === actual || unpredicted ? actual : `${actual} (model: ${wanted})`;
  return [
    ...changes.map(
      (change) => `state  ${change.field}: ${change.before} -> ${expected(change.model, change.bytecode)}`,
    ),
    ...callTree(calls),
    ...(bytecode
      ? [...bytecode.logs.map((log) => `event  ${log}`), `result ${expected(model?.outcome, bytecode.outcome)}`]
      : []),
  ];
}

export function formatStep(stepNumber: number, account: StepAccount): string {
  const lines = [...effectsOf(account), ...(account.unpredicted ? ['(no rule: checked by guarantees only)'] : [])];
  return [`${stepNumber}. ${headline(account)}`, ...indent(indent(lines))].join('\n');
}
