/** What a report says of the contracts: where each comes from, and how it was deployed. */
import type { Artifact } from '../build/build.ts';
import { type Deployment, describeWay } from '../deploy/deploy.ts';
import type { Target } from '../lockstep/target.ts';
import type { Source } from './report.ts';

/** @param deployments The usual one first. */
export function sourcesOf({ system, build, upgrade }: Target, deployments: readonly Deployment[]): Source[] {
  const members = [...system.members.values()].filter(({ placement }) => placement.role);
  // Helpers come last, although they are deployed first.
  return members
    .toSorted((a, b) => Number(!a.placement.role?.testedWith) - Number(!b.placement.role?.testedWith))
    .map((member) => {
      const contract = member.name;
      const { name, source, file, bundled } = build[contract] as Artifact;
      const next = upgrade[contract];
      const read = deployments.flatMap(({ contracts }) => contracts).filter((one) => one.name === contract && one.read);
      const starts = new Map(read.map(({ way, read: state = [] }) => [describeWay(system, member, way), state]));
      const versions = member.model.variants.map((variant) => variant.name);
      return {
        contract,
        name,
        source,
        from: bundled ? 'bundled' : file,
        upgradeTo: next?.file,
        upgradeName: next?.name,
        upgradeSource: next?.source,
        ...(versions.length > 0 && { version: versions.join(', ') }),
        ...(starts.size > 0 && {
          startsRead: Array.from(starts, ([deployedWith, state]) => ({ deployedWith, state })),
        }),
      };
    });
}
