/**
 * Reads one of the model's functions as a flat list of rules, in the order in which they run. Helpers are unfolded in
 * place, with the caller's arguments for their parameters. A statement that it cannot read is an error, not a gap.
 */
import ts from 'typescript';
import { calleeOf, isVirtual, type ModelFunction } from './source.ts';

export interface Rule {
  /** The conditions and loops around it, outermost first. Rules in the same branch share the one list. */
  readonly when: readonly string[];
  readonly verb: 'revert' | 'let' | 'set' | 'call' | 'run' | 'emit' | 'return' | 'throw';
  readonly text: string;
}

/** What a parameter or an alias stands for: a text, or a callback. */
type Meaning = string | ((args: string[], from: Context) => string);

interface Context {
  readonly rules: Rule[];
  /** Every error that it can raise itself, in functions that are not unfolded too. Empty for a revert without data. */
  readonly errors: Set<string>;
  /** The functions that have an entry of their own, and so are named and not unfolded. */
  readonly listed: ReadonlySet<ts.Node>;
  /** The names of the functions that it calls on other contracts. */
  readonly calls: Set<string>;
  readonly when: readonly string[];
  readonly names: Map<string, Meaning>;
}

/** Stands for an expression that holds a function, and would not help a reader. */
const ELIDED = '…';

const under = (context: Context, condition: string): Context => ({ ...context, when: [...context.when, condition] });
const unquoted = (text: string): string => text.replace(/^'|'$/g, '');
const applied = (name: string, args: readonly string[]): string =>
  `${name}(${args.filter((arg) => arg !== 'tx').join(', ')})`;
const negated = (condition: string): string =>
  /^[\w.]+(\([^()]*\))?$/.test(condition) ? `!${condition}` : `!(${condition})`;

function add({ rules, when }: Context, verb: Rule['verb'], text: string): string {
  rules.push({ when, verb, text });
  return '';
}

/** A helper's guard may be void where it is unfolded: it asks about a constant, or what was just ruled out. */
function isImpossible({ when }: Context): boolean {
  const zeros = when.filter((condition) => /^[\w.]+ === ZERO_\w+$/.test(condition));
  if (when.some((condition) => /^([\w.]+) !== \1( &&|$)/.test(condition))) return true;
  return zeros.some(
    (condition) => condition.startsWith('constants.') || when.includes(condition.replace('===', '!==')),
  );
}

function raise(context: Context, error: string, args: readonly string[] = []): string {
  if (isImpossible(context)) return '';
  context.errors.add(error);
  return add(context, 'revert', args.length > 0 ? applied(error, args) : error);
}

/** The expression's text. Whatever it does on the way becomes rules. */
function read(node: ts.Node, context: Context): string {
  if (ts.isCallExpression(node)) return readCall(node, context);
  if (ts.isArrowFunction(node)) return ELIDED;
  if (ts.isShorthandPropertyAssignment(node)) return node.getText();
  if (ts.isIdentifier(node)) {
    const isField =
      (ts.isPropertyAccessExpression(node.parent) || ts.isPropertyAssignment(node.parent)) && node.parent.name === node;
    const meaning = context.names.get(node.text);
    return typeof meaning === 'string' && !isField ? meaning : node.text;
  }
  const source = node.getSourceFile().text;
  let [text, from] = ['', node.getStart()];
  node.forEachChild((child) => {
    text += source.slice(from, child.getStart()) + read(child, context);
    from = child.end;
  });
  return (text + source.slice(from, node.end)).replace(/\s+/g, ' ');
}

function readCall(node: ts.CallExpression, context: Context): string {
  const name = isVirtual(node.expression) ? node.expression.name.text : read(node.expression, context);
  const args = node.arguments.map((arg) => read(arg, context)).map((arg) => (arg.includes(ELIDED) ? ELIDED : arg));
  const [first = '', second = '', ...rest] = args;
  const readCallback = (i: number, within = context): string =>
    read((node.arguments[i] as ts.ArrowFunction).body, within);
  switch (name) {
    case 'tx.revert':
    case 'revertWithoutData':
      return raise(context, unquoted(first), args.slice(1));
    case 'checked':
      raise(under(context, `${first} is outside uint256`), 'Panic', ['0x11']);
      return first;
    case 'catching':
      return `(try ${readCallback(0)})`;
    case 'onEmptyRevert':
      add(context, 'call', readCallback(0));
      return readCallback(1, under(context, 'it fails without data'));
    case 'tx.emit':
      return add(context, 'emit', applied(unquoted(first), args.slice(1)));
    case 'tx.call': {
      const called = unquoted(second).replace(/\(.*/, '');
      context.calls.add(called);
      return applied(`${first}.${called}`, rest);
    }
    case 'tx.send':
      return applied(`${first}.call{value: ${second}}`, rest);
  }
  const [, mapping, access] = /^(.*)\.(get|set)$/.exec(name) ?? [];
  if (access === 'get') return `${mapping}[${args.join(', ')}]`;
  if (access === 'set') return add(context, 'set', `${mapping}[${args.slice(0, -1).join(', ')}] = ${args.at(-1)}`);
  const callback = context.names.get(name);
  if (typeof callback === 'function') return callback(args, context);

  const callee = calleeOf(node);
  if (callee === undefined || isFormula(callee)) return applied(name, args);
  const meanings = node.arguments.map((arg, i) =>
    ts.isArrowFunction(arg)
      ? (passed: string[], { when }: Context) =>
          unfold(arg, passed, { ...context, when, names: new Map(context.names) })
      : (args[i] ?? ''),
  );
  if (isVirtual(node.expression)) meanings.unshift('tx');
  if (context.listed.has(callee)) {
    unfold(callee, meanings, { ...context, rules: [], names: new Map() });
    return applied(name, args);
  }
  const result = unfold(callee, meanings, { ...context, names: new Map() });
  return result.includes(ELIDED) ? applied(name, args) : result;
}

/** A function that sees no state and cannot revert, such as a hash or a key. Its name says more than its body. */
function isFormula(callee: ts.FunctionDeclaration): boolean {
  return !/^(_?tx|state)$/.test(callee.parameters[0]?.name.getText() ?? '') && !/\brevert/.test(callee.getText());
}

/** Reads a function's body, and gives what it returns. */
function unfold(fn: ts.FunctionDeclaration | ts.ArrowFunction, args: readonly Meaning[], context: Context): string {
  fn.parameters.forEach(({ name, dotDotDotToken }, i) => {
    context.names.set(name.getText(), dotDotDotToken ? `[${args.slice(i).join(', ')}]` : (args[i] ?? ''));
  });
  const body = fn.body as ts.ConciseBody;
  return ts.isBlock(body) ? readBlock(body.statements, context) : read(body, context);
}

function readBlock(statements: readonly ts.Statement[], outer: Context): string {
  let context = outer;
  for (const statement of statements) {
    if (ts.isReturnStatement(statement)) return statement.expression ? read(statement.expression, context) : '';
    if (ts.isIfStatement(statement) && ts.isReturnStatement(statement.thenStatement) && !statement.elseStatement) {
      const condition = read(statement.expression, context);
      readBranch([statement.thenStatement], under(context, condition));
      context = under(context, negated(condition).replace(/^!\(!(.*)\)$/, '$1'));
    } else readStatement(statement, context);
  }
  return '';
}

function readBranch(statements: readonly ts.Statement[], context: Context): void {
  const result = readBlock(statements, context);
  if (result !== '') add(context, 'return', result);
}

function readStatement(node: ts.Statement, context: Context): void {
  if (ts.isBlock(node)) readBranch(node.statements, context);
  else if (ts.isVariableStatement(node))
    node.declarationList.declarations.forEach((each) => readDeclaration(each, context));
  else if (ts.isIfStatement(node) && !node.elseStatement) {
    readStatement(node.thenStatement, under(context, read(node.expression, context)));
  } else if (ts.isThrowStatement(node)) add(context, 'throw', read(node.expression, context));
  else if (ts.isForOfStatement(node)) readLoop(node, context);
  else if (ts.isSwitchStatement(node)) readSwitch(node, context);
  else if (ts.isExpressionStatement(node)) {
    const { expression } = node;
    const text = read(expression, context);
    if (text !== '')
      add(context, !ts.isCallExpression(expression) ? 'set' : calleeOf(expression) ? 'run' : 'call', text);
  } else
    throw new Error(`${node.getSourceFile().fileName}: the docs cannot describe this statement: ${node.getText()}`);
}

function readLoop({ initializer, expression, statement }: ts.ForOfStatement, context: Context): void {
  const items = read(expression, context);
  const onlyItem = /^\[\{ ([^{}]*) \}\]$/.exec(items)?.[1];
  // A loop over one literal record is no loop: its fields are put in place.
  for (const [, field = '', value = ''] of onlyItem?.matchAll(/(\w+): (\w+)/g) ?? []) context.names.set(field, value);
  const item = /^const (\w+)$/.exec(initializer.getText())?.[1] ?? 'item';
  readStatement(statement, onlyItem === undefined ? under(context, `for each ${item} of ${items}`) : context);
}

function readSwitch({ expression, caseBlock }: ts.SwitchStatement, context: Context): void {
  const subject = read(expression, context);
  for (const clause of caseBlock.clauses) {
    const condition = ts.isCaseClause(clause)
      ? `${subject} === ${clause.expression.getText()}`
      : `any other ${subject}`;
    readBranch(clause.statements, under(context, condition));
  }
}

function readDeclaration({ name, initializer, parent }: ts.VariableDeclaration, context: Context): void {
  const value = initializer ? read(initializer, context) : 'undefined';
  if (ts.isObjectBindingPattern(name)) {
    for (const field of name.elements) {
      context.names.set(field.name.getText(), `${value}.${(field.propertyName ?? field.name).getText()}`);
    }
  } else if (parent.flags & ts.NodeFlags.Const && /^\w*$/.test(value)) {
    // Only another name for something. That includes `args` taken apart, whose names the signature shows.
    context.names.set(name.getText(), value);
  } else add(context, 'let', `${name.getText()} = ${value}`);
}

export type Described = ModelFunction & Pick<Context, 'rules' | 'errors' | 'calls'>;

/** Where one of these functions calls another, that one is named and not unfolded. */
export function withRules(functions: readonly ModelFunction[]): Described[] {
  const listed = new Set(functions.map(({ declaration }) => declaration));
  return functions.map((fn) => {
    const context: Context = { rules: [], errors: new Set(), calls: new Set(), listed, when: [], names: new Map() };
    readBranch(fn.declaration.body?.statements ?? [], context);
    return { ...fn, rules: context.rules, errors: context.errors, calls: context.calls };
  });
}
