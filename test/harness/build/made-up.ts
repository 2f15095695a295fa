/** Made-up artifacts, in each tool's layout. */
import type { BuildOptions } from '../../../harness/build/options.ts';
import { deuss } from '../../../model/deuss/index.ts';
import { loadBuild } from '../../support/load.ts';
import { folderWith, refusalOf } from '../trace/scratch.ts';

export interface Contract {
  /** `path/File.sol:Name`. */
  readonly id: string;
  readonly abi?: readonly object[];
  readonly code?: string;
  /** The ids of its libraries, whose placeholders follow the code. */
  readonly uses?: readonly string[];
}

export const layouts = ['foundry', 'foundry without metadata', 'hardhat 2', 'hardhat 3'] as const;
type Layout = (typeof layouts)[number];

export function abiOf(role: string, without?: string): object[] {
  const { allFunctions, model } = deuss.member(role);
  const own = allFunctions.filter(
    ({ name, signature }) => (name === 'initialize' || model.required.includes(signature)) && name !== without,
  );
  return own.map(({ name, inputs, view }) => ({
    type: 'function',
    name,
    inputs,
    stateMutability: view ? 'view' : 'nonpayable',
  }));
}

export function artifactOf({ id, abi = [], code = '6000', uses = [] }: Contract, layout: Layout = 'foundry'): object {
  const [source = '', name] = id.split(':');
  const prefix = layout === 'hardhat 3' ? 'project/' : '';
  const object = `0x${code}${`__$${'a'.repeat(34)}$__`.repeat(uses.length)}`;
  const linkReferences: Record<string, object> = {};
  uses.forEach((used, i) => {
    const [file, library = ''] = used.split(':');
    linkReferences[prefix + file] = {
      ...linkReferences[prefix + file],
      [library]: [{ start: code.length / 2 + 20 * i, length: 20 }],
    };
  });
  if (layout.startsWith('hardhat')) {
    return {
      contractName: name,
      sourceName: source,
      inputSourceName: prefix ? prefix + source : undefined,
      abi,
      bytecode: object,
      linkReferences,
    };
  }
  const metadata = layout === 'foundry' ? { settings: { compilationTarget: { [source]: name } } } : undefined;
  return { abi, bytecode: { object, linkReferences }, metadata };
}

/** Foundry files an artifact under its source's base name, and under the whole path if that is taken. */
export function filesOf(contracts: readonly Contract[], layout: Layout = 'foundry'): Record<string, unknown> {
  const files: Record<string, unknown> = {};
  for (const contract of contracts) {
    const long = `${contract.id.replace(':', '/')}.json`;
    const short = long.split('/').slice(-2).join('/');
    files[layout.startsWith('hardhat') || short in files ? long : short] = artifactOf(contract, layout);
  }
  return files;
}

export const built = (contracts: readonly Contract[], layout?: Layout): string =>
  folderWith(filesOf(contracts, layout));
export const refusal = (options: BuildOptions): string | undefined => refusalOf(() => loadBuild(options));

export const escrow: Contract = { id: 'src/EscrowManager.sol:EscrowManager', abi: abiOf('escrow') };
export const timelock: Contract = { id: 'src/TimelockController.sol:TimelockController', abi: abiOf('timelock') };
export const ESCROW_FILE = 'EscrowManager.sol/EscrowManager.json';
