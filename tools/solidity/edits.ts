/** Changes to a contract's source, made at compile time. An edit that no longer fits is an error, never a no-op. */
import { type ProtocolContract, protocolTargets } from './bundled.ts';
import { readSource } from './sources.ts';
import type { Target } from './target.ts';

export interface Edit {
  /** Text that occurs exactly once, or a pattern, which must match. */
  readonly find: string | RegExp;
  /** Taken literally for text. For a pattern, it may refer to groups. */
  readonly replace: string;
  /** Where the text starts, to pick one of several occurrences. */
  readonly at?: number;
  /** By default, the file that holds the contract's logic. */
  readonly file?: string;
}

export const logicFiles: Record<ProtocolContract, string> = {
  escrow: protocolTargets.escrow.file,
  assets: protocolTargets.assets.file,
  bond: protocolTargets.bond.file,
  timelock: '@openzeppelin/contracts-upgradeable/governance/TimelockControllerUpgradeable.sol',
};

/** Where the escrow, the asset manager and the bond get their role functions. */
export const ROLES_FILE = 'contracts/access/Administered.sol';

export function applyEdit(source: string, { find, replace, at }: Edit): string {
  if (find instanceof RegExp) {
    if (source.search(find) < 0) throw new Error(`Nothing matches ${find}`);
    return source.replace(find, replace);
  }
  if (at === undefined) {
    const count = source.split(find).length - 1;
    if (count !== 1) throw new Error(`Expected one occurrence, but found ${count}, of: ${find}`);
  } else if (!source.startsWith(find, at)) {
    throw new Error(`Position ${at} does not hold: ${find}`);
  }
  const start = at ?? source.indexOf(find);
  return source.slice(0, start) + replace + source.slice(start + find.length);
}

/** The bundled contract with the edits made, in order. Other contracts that share an edited file are unaffected. */
export function editedTarget(contract: ProtocolContract, edits: readonly Edit[]): Target {
  const overrides: Record<string, string> = {};
  for (const edit of edits) {
    const file = edit.file ?? logicFiles[contract];
    overrides[file] = applyEdit(overrides[file] ?? readSource(file), edit);
  }
  return { ...protocolTargets[contract], overrides };
}

export const replace = (find: string | RegExp, replacement: string): Edit => ({ find, replace: replacement });
export const remove = (find: string | RegExp): Edit => replace(find, '');
export const insertBefore = (find: string, text: string): Edit => replace(find, `${text}\n${find}`);
export const insertAfter = (find: string, text: string): Edit => replace(find, `${find}\n${text}`);
export const inFile = (file: string, edit: Edit): Edit => ({ ...edit, file });

/** Adds a function or another member at the end of the file's last contract. */
export const addMember = (text: string): Edit => replace(/\}\s*$/, `${text.replaceAll('$', '$$$$')}\n}\n`);
