/** Compiles the bundled contracts into `dist/contracts`. It prints nothing, since `npm pack` reads its output. */
import path from 'node:path';
import { packageRoot } from '../harness/package-root.ts';
import { bundledTargets, protocolTargets } from './solidity/bundled.ts';
import { compile } from './solidity/compile.ts';
import { writeArtifacts } from './solidity/folders.ts';
import { compileMapped, metadataOf } from './solidity/mapped.ts';

const folder = path.join(packageRoot, 'dist', 'contracts');
for (const target of bundledTargets) {
  // Reports point into the contracts that are tested, and never into a fixture.
  const artifacts = Object.values(protocolTargets).some((tested) => tested === target)
    ? [await compileMapped(target)]
    : (await compile([target])).map((artifact) => ({ ...artifact, metadata: metadataOf(target) }));
  writeArtifacts(folder, artifacts);
}
