/** Writes the text of a starting config. Whatever comes from the build is a string literal, or a checked name. */
import { type Parameter, rangeOf } from '../../model/core/abi.ts';
import type { System } from '../../model/core/system.ts';
import type { Value } from '../../model/core/values.ts';
import type { Way } from '../deploy/ways.ts';
import { printableJson } from '../printable.ts';
import { type Notation, Speller } from '../trace/spelling.ts';
import type { Addition } from './additions.ts';

export interface Draft {
  /** Its name in the system. That of a bundled description is also the name of its export. */
  readonly name: string;
  readonly contract: string;
  /** Nothing if there is no deployment to tell of. */
  readonly way: Way | undefined;
  /** To give the arguments in a config would leave other ways of deploying untested. */
  readonly isWayOptional: boolean;
  readonly additions: readonly Addition[];
  /** Only for a contract that is described from nothing. */
  readonly skeleton?: { readonly getters: readonly Addition[]; readonly takesEther: boolean };
}

/** Solidity allows these as names, but the parameter of a rule cannot have them. */
const RESERVED = new Set(
  `tx arguments await class const debugger eval export extends finally instanceof package protected super this throw
  void with yield`.split(/\s+/),
);

function quoted(text: string): string {
  return /^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : printableJson(JSON.stringify(text));
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const commented = (lines: readonly string[]): string[] => lines.map((line) => `// ${line}`);
const block = (open: string, lines: readonly string[], close: string): string[] => [open, ...indented(lines), close];
const table = (key: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? block(`${key}: {`, lines, '},') : [];

const typeScript: Notation<string> = {
  word: quoted,
  flag: String,
  integer: (value) => `${value}n`,
  bytes: quoted,
  string: quoted,
  list: (items) => `[${items.join(', ')}]`,
  call: (label, args) => `{ call: ${quoted(label)}, args: [${args.join(', ')}] }`,
};

function deploymentLines(system: System, name: string, { proxy, constructorArgs, initializer }: Way): string[] {
  const inputs = system.member(name).builtConstructor?.inputs ?? [];
  const line = (key: string, parameters: readonly Parameter[], values: readonly Value[]): string[] => {
    const names = parameters.map((parameter) => parameter.name?.replace(/[^\w$]/g, '') || '?').join(', ');
    const list = typeScript.list(new Speller(system, typeScript).values(parameters, values));
    return values.length > 0 ? [`${key}: ${list}, // ${names}`] : [];
  };
  if (!initializer) return line('args', inputs, constructorArgs);
  return [
    `proxy: '${proxy}',`,
    ...line('constructorArgs', inputs, constructorArgs),
    `initializer: ${quoted(initializer.fn.signature)},`,
    ...line('args', initializer.fn.inputs, initializer.args),
  ];
}

const ZEROS: Record<string, string> = { bool: 'false', string: "''", address: 'ZERO_ADDRESS', bytes32: 'ZERO_BYTES32' };

/** The initial value of the state field that a getter shows, if it could show one. */
export function zeroOf({ name, view, inputs, outputs: [output, other] }: Addition): string | undefined {
  if (!view || inputs.length > 0 || output === undefined || other !== undefined || name in {}) return undefined;
  return rangeOf(output.type) ? '0n' : ZEROS[output.type];
}

const fieldFor = (getter: Addition): string =>
  `${getter.name}: { initial: ${zeroOf(getter)}, shownBy: '${getter.name}' },`;

/** It throws, so that a run which reaches it stops and names its line. */
function stub(name: string, parameters: readonly Parameter[] | undefined): string[] {
  const names = parameters?.map(({ name: own }, i) => (own && !RESERVED.has(own) ? own : `arg${i}`)) ?? ['...args'];
  return block(`${name}(${['tx', ...names].join(', ')}) {`, [`throw new Error('${name} is not written yet');`], '},');
}

function ruleStubs(functions: readonly Addition[]): string[] {
  return functions.flatMap((fn) => {
    const overloads = functions.filter(({ name }) => name === fn.name);
    if (fn !== overloads[0]) return [];
    return stub(fn.kind === 'constructor' ? 'construct' : fn.name, overloads.length > 1 ? undefined : fn.inputs);
  });
}

function modelLines({ name, additions, skeleton }: Draft): string[] {
  const live = skeleton?.getters ?? [];
  const callable = additions.filter(({ kind }) => kind === 'function' || kind === 'constructor');
  const isAlone = (fn: Addition): boolean => callable.every((other) => other === fn || other.name !== fn.name);
  // A skeleton's other getters depend on the time, or on other contracts, so they need rules. So does a CONSTANT.
  const isField = (fn: Addition): boolean => zeroOf(fn) !== undefined && isAlone(fn) && /[a-z]/.test(fn.name);
  const fields = skeleton ? [] : callable.filter(isField);
  const unwritten = callable.filter((fn) => !fields.includes(fn) && !(live.includes(fn) && isAlone(fn)));
  const handlers = (kind: Addition['kind']): string[] =>
    additions.flatMap((entry) => (entry.replaces && entry.kind === kind ? stub(entry.name, undefined) : []));
  const receive = block('receive() {', ["throw new NotModelled('receive is not written yet');"], '},');
  const abi = additions.map((entry) => `${live.includes(entry) ? '' : '// '}'${entry.declaration}',`);
  return block(
    `const ${name}Model = ${skeleton ? 'defineContract' : `${name}.extend`}({`,
    [
      ...block('abi: [', abi, '],'),
      ...table('state', [...live.map(fieldFor), ...commented(fields.map(fieldFor))]),
      ...table('rules', [...(skeleton?.takesEther ? receive : []), ...commented(ruleStubs(unwritten))]),
      ...table('events', commented(handlers('event'))),
      ...table('errors', commented(handlers('error'))),
    ],
    '});',
  );
}

const hasModel = ({ additions, skeleton }: Draft): boolean => skeleton !== undefined || additions.length > 0;

function entryLines(system: System, draft: Draft): string[] {
  const { name, contract, way, isWayOptional, skeleton } = draft;
  const deployment = way ? deploymentLines(system, name, way) : [];
  const entry = table(name, [
    `contract: ${quoted(contract)},`,
    ...(hasModel(draft) ? [`model: ${name}Model,`] : []),
    ...(isWayOptional ? commented(deployment) : deployment),
  ]);
  return skeleton ? table('contracts', entry) : entry;
}

const ADVICE = [
  'Only what a model describes is tested. To add a function, uncomment it in `abi` and in `state` or `rules`, and say',
  'what it should do. The guide is node_modules/lockstep/docs/changing-the-model.md.',
];

export function configSource(
  system: System,
  keys: Record<string, string | undefined>,
  drafts: readonly Draft[],
): string {
  const modelled = drafts.filter(hasModel);
  const zeros = modelled.flatMap(({ additions }) => additions.map(zeroOf));
  const imports = [
    'defineConfig',
    ...modelled.map(({ name, skeleton }) => (skeleton ? 'defineContract' : name)),
    ...(drafts.some(({ skeleton }) => skeleton?.takesEther) ? ['NotModelled'] : []),
    ...[ZEROS.address, ZEROS.bytes32].filter((zero) => zeros.includes(zero)),
  ];
  const settings = [
    ...Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${quoted(value)},`)),
    ...drafts.flatMap((draft) => entryLines(system, draft)),
  ];
  const paragraphs = [
    [`import { ${imports.join(', ')} } from 'lockstep';`],
    ...modelled.map((draft, i) => [...commented(i === 0 ? ADVICE : []), ...modelLines(draft)]),
    block('export default defineConfig({', settings, '});'),
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
