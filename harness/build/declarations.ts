/** The contracts that a Solidity file declares, read from its text. */

export interface Declaration {
  readonly name: string;
  readonly isDeployable: boolean;
  /** What it inherits from directly, by the names that those have in their own files. */
  readonly bases: readonly string[];
}

export const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const DECLARATION = /(?<![\w$])(abstract\s+)?(contract|library)\s+([\w$]+)([^{;]*)/g;
const ALIAS = /(?<![\w$])([\w$]+)\s+as\s+([\w$]+)/g;

/** `is A(1, b), C.D layout at 5` gives `A` and `D`. */
function basesIn(heading: string): string[] {
  let depth = 0;
  const outside = heading.replace(/[()]|[^()]+/g, (part) => {
    depth += Number(part === '(') - Number(part === ')');
    return depth === 0 && part !== ')' ? part : ' ';
  });
  return Array.from(outside.matchAll(/(?:\sis\s|,)\s*(?:[\w$]+\s*\.\s*)*([\w$]+)/g), ([, base = '']) => base);
}

export function declarationsIn(text: string): Declaration[] {
  const code = text.replace(COMMENT_OR_STRING, ' ');
  const aliases = new Map(Array.from(code.matchAll(ALIAS), ([, name, alias]) => [alias, name]));
  return Array.from(code.matchAll(DECLARATION), ([, isAbstract, kind, name = '', heading = '']) => ({
    name,
    isDeployable: kind === 'contract' && !isAbstract,
    bases: basesIn(heading).map((base) => aliases.get(base) ?? base),
  }));
}
