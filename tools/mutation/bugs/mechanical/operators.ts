/** The mutation operators. Each lists the changes that it can make at one node, whether or not they compile. */
import { createHash } from 'node:crypto';
import { type AstNode, rangeOf, subtreeOf, typeOf } from '../../../solidity/ast.ts';

export interface Site {
  readonly node: AstNode;
  readonly parent: AstNode;
  /** The function or modifier that holds the node. */
  readonly owner: AstNode;
  /** The file's constants. */
  readonly constants: readonly AstNode[];
  readonly source: string;
}

/** Puts `text` in place of the source from `start` to `end`. */
export interface Change {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

type Operator = (site: Site) => Change[];

export function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

export function textOf(source: string, node: AstNode): string {
  const { start, end } = rangeOf(node);
  return source.slice(start, end);
}

/** solc leaves the closing semicolon out of a simple statement's range. */
function extentOf(source: string, node: AstNode): { start: number; end: number } {
  const { start, end } = rangeOf(node);
  return { start, end: source[end] === ';' && /Statement|Return/.test(node.nodeType) ? end + 1 : end };
}

function become({ node, source }: Site, ...texts: string[]): Change[] {
  return texts.map((text) => ({ ...extentOf(source, node), text }));
}

function exchange(source: string, first: AstNode, second: AstNode): Change {
  const [a, b] = [extentOf(source, first), extentOf(source, second)];
  const text = source.slice(b.start, b.end) + source.slice(a.end, b.start) + source.slice(a.start, a.end);
  return { start: a.start, end: b.end, text };
}

/** The text on each side of a binary operation or an assignment. */
function sidesOf({ node, source }: Site): [string, string] | undefined {
  const left = node.leftExpression ?? node.leftHandSide;
  const right = node.rightExpression ?? node.rightHandSide;
  return left && right && [textOf(source, left), textOf(source, right)];
}

function withOperators(site: Site, table: Record<string, string[]>): Change[] {
  const sides = sidesOf(site);
  const others = table[site.node.operator ?? ''] ?? [];
  return sides ? become(site, ...others.map((operator) => sides.join(` ${operator} `))) : [];
}

const isValueType = (type: string): boolean => /^(uint256|bytes32|address|bool|enum .*)$/.test(type);

/** A read of a variable, a field or something like `msg.sender`. */
function isVariable(node: AstNode): boolean {
  const isName = node.nodeType === 'Identifier' || node.nodeType === 'MemberAccess';
  return isName && !node.lValueRequested && isValueType(typeOf(node));
}

/** solc marks constant expressions, but not the names of constants. */
const isConstant = ({ isPure, name = '' }: AstNode): boolean => isPure === true || /^[A-Z_]+$/.test(name);

const DELETABLE = new Set(['ExpressionStatement', 'EmitStatement', 'IfStatement', 'ForStatement', 'Return']);

const deleteStatement: Operator = (site) => {
  if (site.node.nodeType === 'ModifierInvocation') return become(site, '');
  if (!DELETABLE.has(site.node.nodeType) || site.parent.nodeType === 'ForStatement') return [];
  return become(site, site.parent.nodeType === 'Block' ? '' : '{}');
};

const negateCondition: Operator = (site) => {
  const { node, parent, source } = site;
  const isReturned = parent.nodeType === 'Return' && typeOf(node) === 'bool';
  const isCondition = parent.condition === node || parent.operator === '&&' || parent.operator === '||';
  return isCondition || isReturned ? become(site, `!(${textOf(source, node)})`) : [];
};

const shiftComparison: Operator = (site) => {
  const [left, right = ''] = sidesOf(site) ?? [];
  // Nothing lies below zero, so a test against it can only be shifted upwards.
  if (/^(0|\w+\(0\))$/.test(right)) {
    const shifted = { '==': '<=', '!=': '>', '>': '>' }[site.node.operator ?? ''];
    const one = right.replace('(0)', right.startsWith('bytes32') ? '(uint256(1))' : '(1)').replace(/^0$/, '1');
    return shifted ? become(site, `${left} ${shifted} ${one}`) : [];
  }
  return withOperators(site, {
    '<': ['<='],
    '<=': ['<'],
    '>': ['>='],
    '>=': ['>'],
    '==': ['<=', '>='],
    '!=': ['<', '>'],
  });
};

const swapOperator: Operator = (site) => {
  const { node, parent, source } = site;
  if (node.operator === '++' && node.prefix && node.subExpression) {
    const operand = textOf(source, node.subExpression);
    return become(site, parent.nodeType === 'ExpressionStatement' ? `${operand} += 2` : `${operand}++`);
  }
  return withOperators(site, {
    '+': ['-'],
    '-': ['+'],
    '+=': ['-=', '='],
    '-=': ['+=', '='],
    '&&': ['||'],
    '||': ['&&'],
    '|': ['&'],
    '<<': ['>>'],
  });
};

const ASYMMETRIC = new Set(['-', '<', '<=', '>', '>=', '<<']);

const swapOperands: Operator = ({ node, source }) => {
  const { leftExpression: left, rightExpression: right, operator = '' } = node;
  if (left && right) return ASYMMETRIC.has(operator) ? [exchange(source, left, right)] : [];
  const items = node.arguments ?? node.components ?? [];
  return items.flatMap((first, index) =>
    items
      .slice(index + 1)
      .filter((second) => typeOf(first) === typeOf(second))
      .map((second) => exchange(source, first, second)),
  );
};

const replaceVariable: Operator = (site) => {
  const { node, owner, constants, source } = site;
  if (!isVariable(node)) return [];
  const nodes = subtreeOf(owner);
  const declared = nodes.filter(({ nodeType }) => nodeType === 'VariableDeclaration');
  const tooLate = new Set(
    declared.filter((local) => rangeOf(local).start > rangeOf(node).start).map(({ name }) => name),
  );
  const sameType = (other: AstNode): boolean => typeOf(other) === typeOf(node);
  const names = [
    ...[...declared, ...(isConstant(node) ? constants : [])].filter(sameType).map(({ name = '' }) => name),
    ...nodes.filter((other) => isVariable(other) && sameType(other)).map((other) => textOf(source, other)),
    ...(typeOf(node) === 'address' ? ['msg.sender'] : []),
  ];
  return become(site, ...new Set(names.filter((name) => name !== '' && !tooLate.has(name.split('.')[0]))));
};

const narrowType: Operator = (site) => {
  const { node, parent, owner, source } = site;
  const isComputed = node.nodeType === 'BinaryOperation' || (node.nodeType === 'IndexAccess' && !node.lValueRequested);
  const isWritten = parent.leftHandSide === node || parent.operator === '++';
  if (isWritten || isConstant(node) || !(isVariable(node) || isComputed)) return [];
  const text = textOf(source, node);
  // Drawn from the surrounding text, so that the width varies between sites and survives unrelated changes.
  const draw = parseInt(digest(owner.name, textOf(source, parent), text).slice(0, 8), 16);
  const bytes = 1 + (draw % 31);
  if (typeOf(node) === 'uint256') return become(site, `uint256(uint${8 * bytes}(${text}))`);
  if (typeOf(node) !== 'bytes32') return [];
  const keepsHighBits = draw % 2 === 0;
  return become(
    site,
    keepsHighBits ? `bytes32(bytes${bytes}(${text}))` : `bytes32(uint256(uint${8 * bytes}(uint256(${text}))))`,
  );
};

/** It gives a name to the storage root, or to a value read without a call, so its place in the order means nothing. */
function onlyNames(statement: AstNode): boolean {
  if (!statement.declarations) return false;
  return (
    statement.declarations[0]?.name === '$' || subtreeOf(statement).every(({ nodeType }) => nodeType !== 'FunctionCall')
  );
}

const reorderStatements: Operator = ({ node, source }) => {
  const statements = (node.statements ?? []).filter((statement) => !onlyNames(statement));
  return statements.flatMap((first, index) => {
    const second = statements[index + 1];
    return second ? [exchange(source, first, second)] : [];
  });
};

export const operators = {
  delete: deleteStatement,
  negate: negateCondition,
  shift: shiftComparison,
  operator: swapOperator,
  swap: swapOperands,
  variable: replaceVariable,
  narrow: narrowType,
  reorder: reorderStatements,
} satisfies Record<string, Operator>;

export type Kind = keyof typeof operators;
