/** The functions, statements and branch points of a Solidity file. A default forge build has no syntax tree, so it is parsed. */
import { createRequire } from 'node:module';
import type * as Parser from '@solidity-parser/parser';
import type { Span } from './source-map.ts';

/** A function or a modifier, or a state variable, which stands for its getter and its initializer. */
export interface Definition extends Span {
  readonly name: string;
  readonly kind: 'function' | 'modifier' | 'variable';
  /** Empty for a free function. */
  readonly contract: string;
  readonly isReadOnly: boolean;
  /** The functions and modifiers that it calls, by name. */
  readonly calls: (Span & { readonly name: string })[];
}

/** A place where execution goes one of two ways. */
export interface Decision extends Span {
  readonly kind: 'if' | 'ternary' | 'require' | 'try';
  /** The code for when the condition holds or the call succeeds, and for when it does not. */
  readonly arms: readonly [Span | undefined, Span | undefined];
}

export interface Statement extends Span {
  readonly definition: Definition;
  /** The statement that it is nested in. */
  readonly parent: Statement | undefined;
  /** The arm that it stands in, if its parent is a decision. */
  readonly arm: { readonly decision: Decision; readonly index: number } | undefined;
  /** The statement before it in its block. */
  readonly previous: Statement | undefined;
}

/** Each list has the outer before the inner. */
export interface Outline {
  readonly definitions: Definition[];
  readonly statements: Statement[];
  readonly decisions: Decision[];
}

export const qualifiedName = ({ contract, name }: Definition): string => (contract ? `${contract}.${name}` : name);

type Node = { readonly type: string; readonly range?: [number, number] } & Record<string, unknown>;
type Scope = Pick<Statement, 'definition' | 'parent' | 'arm'>;

const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;
const nodesIn = (...values: unknown[]): Node[] => values.flat().filter(isNode);

/** The fields of a compound statement that hold statements. */
const BODIES: Readonly<Record<string, readonly string[]>> = {
  IfStatement: ['trueBody', 'falseBody'],
  TryStatement: ['body', 'catchClauses'],
  AssemblyIf: ['body'],
  AssemblySwitch: ['cases'],
  AssemblyFor: ['body'],
  ForStatement: ['body'],
  WhileStatement: ['body'],
  DoWhileStatement: ['body'],
};
/** What only groups statements, and the field that holds them. */
const GROUPS: Readonly<Record<string, string>> = {
  Block: 'statements',
  UncheckedStatement: 'block',
  CatchClause: 'body',
  InlineAssemblyStatement: 'body',
  AssemblyBlock: 'operations',
  AssemblyCase: 'block',
  AssemblyFunctionDefinition: 'body',
};
const DECISIONS: Readonly<Record<string, Decision['kind']>> = {
  IfStatement: 'if',
  AssemblyIf: 'if',
  TryStatement: 'try',
};

function calleeOf({ type, name, memberName, expression }: Node): unknown {
  if (type === 'NameValueExpression' && isNode(expression)) return calleeOf(expression);
  return type === 'Identifier' ? name : memberName;
}

class Outliner implements Outline {
  readonly definitions: Definition[] = [];
  readonly statements: Statement[] = [];
  readonly decisions: Decision[] = [];

  constructor(private readonly text: string) {}

  declaration(node: Node, contract: string): void {
    if (node.type === 'ContractDefinition')
      return nodesIn(node.subNodes).forEach((member) => this.declaration(member, String(node.name)));
    const [variable] = node.type === 'StateVariableDeclaration' ? nodesIn(node.variables) : [];
    if (variable ? variable.isDeclaredConst && variable.visibility !== 'public' : !isNode(node.body)) return;
    const special = node.isConstructor ? 'constructor' : node.isReceiveEther ? 'receive' : 'fallback';
    const definition: Definition = {
      ...this.spanOf(node),
      name: String((variable ?? node).name || special),
      kind: variable ? 'variable' : node.type === 'ModifierDefinition' ? 'modifier' : 'function',
      contract,
      isReadOnly: node.stateMutability === 'view' || node.stateMutability === 'pure',
      calls: [],
    };
    this.definitions.push(definition);
    for (const part of nodesIn(node.modifiers, node.initialValue)) this.expression(part, definition);
    this.block(nodesIn(node.body), { definition, parent: undefined, arm: undefined });
  }

  /** @returns the last statement. */
  private block(nodes: readonly Node[], scope: Scope, previous?: Statement): Statement | undefined {
    for (const node of nodes) {
      const field = GROUPS[node.type];
      if (field === undefined) previous = this.statement(node, scope, previous);
      else if (node.type === 'AssemblyFunctionDefinition') this.block(nodesIn(node[field]), scope);
      else previous = this.block(nodesIn(node[field]), scope, previous);
    }
    return previous;
  }

  private statement(node: Node, scope: Scope, previous: Statement | undefined): Statement | undefined {
    const { definition } = scope;
    if (definition.kind === 'modifier' && nodesIn(node.expression)[0]?.name === '_') return previous;
    const statement = { ...this.spanOf(node), ...scope, previous };
    this.statements.push(statement);
    const fields = BODIES[node.type] ?? [];
    const bodies = fields.map((field) => nodesIn(node[field]));
    const kind = DECISIONS[node.type];
    const decision =
      kind && this.decision(node, kind, this.spanAround(bodies[0] ?? []), this.spanAround(bodies[1] ?? []));
    for (const [field, value] of Object.entries(node))
      if (!fields.includes(field)) for (const part of nodesIn(value)) this.expression(part, definition);
    for (const [index, body] of bodies.entries())
      for (const part of body)
        this.block([part], { definition, parent: statement, arm: decision && { decision, index } });
    return statement;
  }

  private expression(node: Node, definition: Definition): void {
    if (node.type === 'Conditional')
      this.decision(
        node,
        'ternary',
        this.spanAround(nodesIn(node.trueExpression)),
        this.spanAround(nodesIn(node.falseExpression)),
      );
    const [callee] = node.type === 'FunctionCall' ? nodesIn(node.expression) : [];
    const name = callee ? calleeOf(callee) : node.type === 'ModifierInvocation' && node.name;
    if (callee?.type === 'Identifier' && (name === 'require' || name === 'assert')) this.decision(node, 'require');
    else if (typeof name === 'string') definition.calls.push({ ...this.spanOf(node), name });
    for (const part of nodesIn(...Object.values(node))) this.expression(part, definition);
  }

  /** To solc, a final semicolon is no part of a statement. */
  private spanOf({ range: [start, last] = [0, -1] }: Node): Span {
    return { start, end: this.text[last] === ';' ? start + this.text.slice(start, last).trimEnd().length : last + 1 };
  }

  private spanAround(nodes: readonly Node[]): Span | undefined {
    const [first, last] = [nodes[0], nodes.at(-1)];
    return first && last && { start: this.spanOf(first).start, end: this.spanOf(last).end };
  }

  private decision(node: Node, kind: Decision['kind'], first?: Span, second?: Span): Decision {
    const decision = { ...this.spanOf(node), kind, arms: [first, second] as const };
    this.decisions.push(decision);
    return decision;
  }
}

/** @throws if it is not Solidity that the parser knows. */
export function outlineOf(source: Buffer): Outline {
  // Most runs need no source, so the parser is loaded at its first use.
  const { parse } = createRequire(import.meta.url)('@solidity-parser/parser') as typeof Parser;
  // Solc counts bytes. With a character for each, the parser's positions are the same.
  const text = source.toString('latin1').replace(/[\u0080-\u00ff]/g, ' ');
  const outliner = new Outliner(text);
  for (const node of nodesIn(parse(text, { range: true }).children)) outliner.declaration(node, '');
  const { definitions, statements, decisions } = outliner;
  return { definitions, statements, decisions };
}
