/** The model's contracts as the TypeScript compiler sees them. */
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const folder = fileURLToPath(new URL('../../model', import.meta.url));
const program = ts.createProgram([path.join(folder, 'index.ts')], {
  module: ts.ModuleKind.NodeNext,
  allowImportingTsExtensions: true,
  noEmit: true,
  types: [],
});
const checker = program.getTypeChecker();

export interface Documented {
  readonly name: string;
  readonly doc: string;
}

export interface ModelFunction extends Documented {
  /** Without the transaction. */
  readonly parameters: readonly string[];
  readonly declaration: ts.FunctionDeclaration;
}

function documented(symbol: ts.Symbol): Documented {
  return {
    name: symbol.name,
    doc: ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/\s+/g, ' '),
  };
}

/** What a module declares and exports itself, in the order of the source. */
function exportsOf(module: string): ts.Symbol[] {
  const file = program.getSourceFile(path.join(folder, `${module}.ts`));
  const symbol = file && checker.getSymbolAtLocation(file);
  if (symbol === undefined) throw new Error(`model/${module}.ts is not part of the model`);
  return checker.getExportsOfModule(symbol).filter(({ declarations }) => declarations?.[0]?.getSourceFile() === file);
}

/** A rest parameter is a tuple, whose elements have the names. */
function namesOf(parameter: ts.ParameterDeclaration): string[] {
  if (!parameter.dotDotDotToken) return [parameter.name.getText().replace(/^_/, '')];
  const { target } = checker.getTypeAtLocation(parameter) as ts.TupleTypeReference;
  return (target.labeledElementDeclarations ?? []).map((element) => element?.name.getText() ?? '');
}

export function functionsIn(module: string): ModelFunction[] {
  return exportsOf(module).flatMap((symbol) => {
    const declaration = symbol.declarations?.find(ts.isFunctionDeclaration);
    return declaration
      ? [{ ...documented(symbol), parameters: declaration.parameters.slice(1).flatMap(namesOf), declaration }]
      : [];
  });
}

/** The fields of an interface, inherited ones included, each with its type as it is written. */
export function fieldsOf(module: string, name: string): (Documented & { type: string })[] {
  const symbol = exportsOf(module).find((exported) => exported.name === name);
  if (symbol === undefined) throw new Error(`model/${module}.ts exports no ${name}`);
  return checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol)).map((field) => ({
    ...documented(field),
    type: field.declarations?.find(ts.isPropertySignature)?.type?.getText() ?? '',
  }));
}

/** A call to one of the contract's own rules, which passes the transaction without naming it. */
export function isVirtual(callee: ts.Expression): callee is ts.PropertyAccessExpression {
  return ts.isPropertyAccessExpression(callee) && callee.expression.getText() === 'tx.this';
}

/** The function that a call reaches, if it is a rule or a plain function of the model. */
export function calleeOf({ expression }: ts.CallExpression): ts.FunctionDeclaration | undefined {
  const name = isVirtual(expression) ? expression.name : expression;
  const symbol = ts.isIdentifier(name) ? checker.getSymbolAtLocation(name) : undefined;
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const callee = target?.declarations?.filter(ts.isFunctionDeclaration).find(({ body }) => body !== undefined);
  if (!callee && isVirtual(expression)) throw new Error(`the docs cannot find the rule ${expression.getText()}`);
  return callee;
}
