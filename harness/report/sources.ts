/** What ties a report to a build: where each contract comes from, how it was deployed, and what tested it. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import * as Hash from 'ox/Hash';
import type { Artifact } from '../build/build.ts';
import { type Deployment, describeWay } from '../deploy/deploy.ts';
import type { Target } from '../lockstep/target.ts';
import type { Source } from './report.ts';

export const { version } = createRequire(import.meta.url)('lockstep/package.json') as { version: string };

export const fileHash = (file: string): string => createHash('sha256').update(fs.readFileSync(file)).digest('hex');

const codeHash = ({ bytecode }: Artifact): string => Hash.keccak256(`0x${bytecode}`);

/** @param deployments The usual one first. */
export function sourcesOf({ system, build, upgrade }: Target, deployments: readonly Deployment[]): Source[] {
  const members = [...system.members.values()].filter(({ placement }) => placement.role);
  // Helpers come last, although they are deployed first.
  return members
    .toSorted((a, b) => Number(!a.placement.role?.testedWith) - Number(!b.placement.role?.testedWith))
    .map((member) => {
      const contract = member.name;
      const artifact = build[contract] as Artifact;
      const { name, source, compiler, file, bundled } = artifact;
      const next = upgrade[contract];
      const read = deployments.flatMap(({ contracts }) => contracts).filter((one) => one.name === contract && one.read);
      const starts = new Map(read.map(({ way, read: state = [] }) => [describeWay(system, member, way), state]));
      const versions = member.model.variants.map((variant) => variant.name);
      return {
        contract,
        name,
        source,
        compiler,
        codeHash: codeHash(artifact),
        from: bundled ? 'bundled' : file,
        upgradeTo: next?.file,
        upgradeName: next?.name,
        upgradeSource: next?.source,
        upgradeCompiler: next?.compiler,
        upgradeCodeHash: next && codeHash(next),
        ...(versions.length > 0 && { version: versions.join(', ') }),
        ...(starts.size > 0 && {
          startsRead: Array.from(starts, ([deployedWith, state]) => ({ deployedWith, state })),
        }),
      };
    });
}
