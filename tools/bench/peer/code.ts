/** The environment from which `project/test/Base.sol` deploys: linked creation code, and the libraries that it needs. */
import type { Abi } from 'abitype';
import type { Artifact } from '../../../harness/build/build.ts';

/** Where `Base.sol` places libraries. */
const FIRST_LIBRARY = 0x11b000;
const ADDRESS_DIGITS = 40;

function takesConstructorArguments({ abi }: Artifact): boolean {
  return (abi as Abi).some((item) => item.type === 'constructor' && item.inputs.length > 0);
}

/** @param contracts Each artifact, under the name by which the suite deploys it. */
export function codeEnvironment(contracts: Readonly<Record<string, Artifact>>): Record<string, string> {
  const libraries = new Map<string, string>();

  function addressOf(library: Artifact): string {
    if (!libraries.has(library.file)) libraries.set(library.file, linked(library));
    return (FIRST_LIBRARY + [...libraries.keys()].indexOf(library.file)).toString(16).padStart(ADDRESS_DIGITS, '0');
  }

  function linked({ bytecode, links }: Artifact): string {
    const code = Buffer.from(bytecode, 'hex');
    for (const { library, offsets } of links) {
      for (const offset of offsets) code.write(addressOf(library), offset, 'hex');
    }
    return `0x${code.toString('hex')}`;
  }

  const environment: Record<string, string> = {};
  for (const [name, artifact] of Object.entries(contracts)) {
    environment[`${name}_CODE`] = linked(artifact);
    environment[`${name}_PROXIED`] = String(!takesConstructorArguments(artifact));
  }
  if (libraries.size > 0) environment.LIBRARIES = [...libraries.values()].join(',');
  return environment;
}
