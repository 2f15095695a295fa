import { functions } from '../../model/abi/catalog.ts';
import type { Variant } from '../../model/world.ts';
import { type Build, REPLACEABLE } from '../build/build.ts';
import type { UpgradeBuild } from '../chain/deploy.ts';
import type { EngineName } from '../chain/engine.ts';

/** What is tested, and how. Plain data, so that it can be sent to a worker. */
export interface Target {
  readonly build: Build;
  /** The contracts that an upgrade step switches to. Empty if there is no second build. */
  readonly upgrade: UpgradeBuild;
  readonly engine: EngineName;
  /** Every watched fact is read again after every step. */
  readonly reread?: boolean;
  /** An unexplained write fails the run. */
  readonly strictWrites: boolean;
}

/** Which of the correct variants a build is, going by its ABIs. */
export function variantOf(build: Build): Variant {
  const { errors, functions: own } = build.timelock;
  const optional = functions.filter((fn) => fn.contract === 'timelock' && !fn.specified).map((fn) => fn.signature);
  return {
    constructed: REPLACEABLE.filter((contract) => build[contract].constructed),
    failedCall: errors.includes('FailedInnerCall') && !errors.includes('FailedCall') ? 'FailedInnerCall' : 'FailedCall',
    lacks: optional.filter((signature) => !own.some((fn) => fn.signature === signature)),
  };
}

/** The variant after an upgrade step. */
export function upgradedVariant({ build, upgrade }: Target): Variant {
  return variantOf({ ...build, ...upgrade });
}
