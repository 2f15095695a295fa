/** Compiles the bundled contracts into `dist/contracts`. It prints nothing, since `npm pack` reads its output. */
import path from 'node:path';
import { packageRoot } from '../harness/package-root.ts';
import { bundledTargets } from './solidity/bundled.ts';
import { compile } from './solidity/compile.ts';
import { writeArtifacts } from './solidity/folders.ts';
import { solcVersion } from './solidity/solc.ts';

const artifacts = (await compile(bundledTargets)).map((artifact, i) => ({
  ...artifact,
  metadata: {
    compiler: { version: solcVersion },
    settings: { compilationTarget: { [bundledTargets[i]?.file ?? '']: artifact.name } },
  },
}));
writeArtifacts(path.join(packageRoot, 'dist', 'contracts'), artifacts);
