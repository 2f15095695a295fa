/** The ways into a contract that the model has no rule for. */
import type { AbiFunction } from '../../model/core/abi.ts';
import type { Member } from '../../model/core/member.ts';
import { remembering } from '../../model/core/remembering.ts';
import type { System } from '../../model/core/system.ts';

/** A function, or else the fallback. */
export interface Entrance {
  readonly member: Member;
  readonly fn: AbiFunction | undefined;
}

export const entrancesOf = remembering(
  (system: System): Entrance[] =>
    [...system.members.values()]
      .filter(({ hasGuarantees }) => hasGuarantees)
      .flatMap((member) => [
        ...member.allFunctions.filter(({ status }) => status === 'unmodelled').map((fn) => ({ member, fn })),
        ...(member.hasFallback ? [{ member, fn: undefined }] : []),
      ]),
  8,
);

export const mayWrite = ({ fn }: Entrance): boolean => !fn?.view;

/** The function's label, or the contract's name. */
export const labelOf = ({ member, fn }: Entrance): string => fn?.label ?? member.name;
