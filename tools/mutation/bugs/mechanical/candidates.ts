/** Every change that the operators can make to the bundled contracts. Some do not compile. */
import { type AstNode, childrenOf, parse, subtreeOf } from '../../../solidity/ast.ts';
import { logicFiles, ROLES_FILE } from '../../../solidity/edits.ts';
import { readSource } from '../../../solidity/sources.ts';
import type { Bug } from '../bug.ts';
import { type Change, digest, type Kind, operators, type Site, textOf } from './operators.ts';

export interface MechanicalBug extends Bug {
  /** The function or modifier that is changed. */
  readonly within: string;
  /** Its place among those of the file, which tells overloads apart. */
  readonly position: number;
  readonly kind: Kind;
}

type Files = readonly (readonly [contract: Bug['contract'], file: string])[];

export const SUBJECT_FILES: Files = [
  ['escrow', logicFiles.escrow],
  ['escrow', ROLES_FILE],
  ['timelock', logicFiles.timelock],
];

export const SUPPORTING_FILES: Files = [
  ['assets', 'contracts/access/RoleLists.sol'],
  ['assets', logicFiles.assets],
  ['bond', logicFiles.bond],
];

const KIND_NAMES: Record<Kind, string> = {
  delete: 'delete a statement or modifier',
  negate: 'negate a condition',
  shift: 'shift a comparison',
  operator: 'swap an operator',
  swap: 'swap operands or arguments',
  variable: 'use another variable',
  narrow: 'narrow a type',
  reorder: 'reorder statements',
};

const oneLine = (code: string): string =>
  code
    .replace(/\/\/.*/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Each node under `parent`, with the smallest statement or condition around it, which tells a reader where it is. */
function* walk(parent: AstNode, around?: AstNode): Generator<{ node: AstNode; parent: AstNode; around: AstNode }> {
  for (const node of childrenOf(parent)) {
    const isOwnContext =
      /Statement|Return|Block/.test(node.nodeType) || (parent.condition === node && parent.nodeType !== 'Conditional');
    const context = isOwnContext || !around ? node : around;
    yield { node, parent, around: context };
    yield* walk(node, context);
  }
}

function describe({ source, node }: Site, around: AstNode, { start, end, text }: Change): string {
  const before = oneLine(source.slice(start, end));
  const place = around === node ? '' : `, in \`${oneLine(textOf(source, around))}\``;
  return `\`${before}\` → ${text === '' ? 'nothing' : `\`${oneLine(text)}\``}${place}`;
}

export async function mutationsOf(contract: Bug['contract'], file: string, source: string): Promise<MechanicalBug[]> {
  const nodes = subtreeOf(await parse(file, source));
  const constants = nodes.filter(({ constant }) => constant);
  const owners = nodes.filter(({ nodeType }) => nodeType === 'FunctionDefinition' || nodeType === 'ModifierDefinition');
  const repeats = new Map<string, number>();
  const bugs: MechanicalBug[] = [];

  for (const [position, owner] of owners.entries()) {
    const within = owner.name || (owner.kind ?? '');
    for (const { node, parent, around } of walk(owner)) {
      const site = { node, parent, owner, constants, source };
      for (const kind of Object.keys(operators) as Kind[]) {
        for (const change of operators[kind](site)) {
          const find = source.slice(change.start, change.end);
          if (find === change.text) continue;
          const description = `${within}, ${KIND_NAMES[kind]}: ${describe(site, around, change)}`;
          const repeat = repeats.get(description) ?? 0;
          repeats.set(description, repeat + 1);
          const name = `${contract}-${within.replace(/^_+/, '')}-${kind}-${digest(description, repeat).slice(0, 6)}`;
          bugs.push({
            name,
            contract,
            description,
            within,
            position,
            kind,
            edits: [{ file, at: change.start, find, replace: change.text }],
          });
        }
      }
    }
  }
  return bugs;
}

export async function mechanicalCandidates(
  files: Files = [...SUBJECT_FILES, ...SUPPORTING_FILES],
): Promise<MechanicalBug[]> {
  const perFile = await Promise.all(files.map(([contract, file]) => mutationsOf(contract, file, readSource(file))));
  return perFile.flat();
}
