/** solc's syntax tree of one file, with types. */
import { cached } from './cache.ts';
import { describeErrors, localSolc } from './solc.ts';
import { collectSources } from './sources.ts';

/** The fields in use here. Which of them a node has depends on its `nodeType`. */
export interface AstNode {
  readonly nodeType: string;
  readonly src: string;
  readonly name?: string;
  readonly kind?: string;
  readonly operator?: string;
  readonly prefix?: boolean;
  readonly constant?: boolean;
  readonly isPure?: boolean;
  readonly lValueRequested?: boolean;
  readonly typeDescriptions?: { readonly typeString?: string | null };
  readonly condition?: AstNode;
  readonly expression?: AstNode;
  readonly leftExpression?: AstNode;
  readonly rightExpression?: AstNode;
  readonly leftHandSide?: AstNode;
  readonly rightHandSide?: AstNode;
  readonly subExpression?: AstNode;
  readonly arguments?: readonly AstNode[];
  readonly components?: readonly AstNode[];
  readonly declarations?: readonly (AstNode | null)[];
  readonly statements?: readonly AstNode[];
}

export function parse(file: string, text: string): Promise<AstNode> {
  // solc counts bytes. In ASCII, its positions are also string indices.
  const sources = collectSources(file, { [file]: text.replace(/[\u0080-\uffff]/g, '?') });
  return cached('ast', [file, sources], async () => {
    const output = await localSolc(sources, { outputSelection: { [file]: { '': ['ast'] } } });
    const ast = output.sources?.[file]?.ast;
    if (!ast) throw new Error(describeErrors(output));
    return ast as AstNode;
  });
}

export function rangeOf({ src }: AstNode): { start: number; end: number } {
  const [start = 0, length = 0] = src.split(':').map(Number);
  return { start, end: start + length };
}

export function typeOf(node: AstNode): string {
  return node.typeDescriptions?.typeString ?? '';
}

function isNode(value: unknown): value is AstNode {
  return typeof value === 'object' && value !== null && 'nodeType' in value;
}

/** In source order. */
export function childrenOf(node: AstNode): AstNode[] {
  const children = Object.values(node).flat().filter(isNode);
  return children.sort((a, b) => rangeOf(a).start - rangeOf(b).start);
}

/** The node and everything under it. */
export function subtreeOf(node: AstNode): AstNode[] {
  return [node, ...childrenOf(node).flatMap(subtreeOf)];
}
