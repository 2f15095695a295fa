/** Creation code as Solidity functions, each of which deploys and links the libraries that its contract needs. */
import type { Artifact } from '../build/build.ts';
import { hexLiteral } from './expressions.ts';
import { block, comment } from './text.ts';

export class EmbeddedCode {
  private readonly names = new Map<string, string>();
  /** Lockstep's own contracts are kept apart, as they are the same for any build. */
  readonly bundled: string[][] = [];
  readonly built: string[][] = [];

  /** The name of the function that returns the artifact's code. */
  functionFor({ name, file, bytecode, links, bundled }: Artifact): string {
    const known = this.names.get(file);
    if (known !== undefined) return known;
    const functions = bundled ? this.bundled : this.built;
    const lines = [comment(name)];
    const own = `${bundled ? 'bundled' : 'embedded'}${functions.push(lines)}`;
    this.names.set(file, own);
    const linking = links.flatMap(({ library, offsets }) =>
      offsets.map((offset) => `link(code, ${offset}, ${this.functionFor(library)}());`),
    );
    const body = [`code = ${hexLiteral(`0x${bytecode}`)};`, ...linking];
    const head = `function ${own}() internal ${linking.length === 0 ? 'pure ' : ''}returns (bytes memory code)`;
    lines.push(...block(head, body));
    return own;
  }
}
