/** Forge's binary, and the meaning of its JSON output. */
import { createRequire } from 'node:module';
import { type Finished, NoVerdict, verdictJson } from '../launch.ts';

interface TestResult {
  readonly status: 'Success' | 'Failure' | 'Skipped';
  readonly reason: string | null;
  readonly counterexample: { readonly Sequence?: readonly [originalLength: number, calls: readonly unknown[]] } | null;
  readonly kind: { readonly Invariant?: { readonly metrics: Record<string, { calls: number; discards: number }> } };
  readonly duration: string;
}

export interface Campaign {
  /** The handler calls that no clamp skipped. This is exact: a skip is a `vm.assume` discard, which forge counts. */
  readonly effectiveCalls: number;
  /** Without compiling, start-up or deployment. After a failure it includes shrinking, unless that is off. */
  readonly seconds: number;
  readonly failure?: {
    /** The broken invariant's ID, or the revert reason if a read or the set-up failed. */
    readonly reason: string;
    /** The calls in the counterexample: none if the set-up failed. */
    readonly calls: number;
  };
}

const SECONDS_IN: Record<string, number> = {
  day: 86_400,
  days: 86_400,
  h: 3600,
  m: 60,
  s: 1,
  ms: 1e-3,
  us: 1e-6,
  µs: 1e-6,
  ns: 1e-9,
};

/** The binary itself, since the npm package's launcher would add Node's start-up to forge's. */
export function forgeBinary(): string {
  const name = `@foundry-rs/forge-${process.platform}-${process.arch.replace('x64', 'amd64')}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/forge`);
  } catch (cause) {
    throw new Error(`forge is not installed: "npm ci" brings ${name} as an optional dependency`, { cause });
  }
}

/** Forge writes durations as "1m 2s 54ms 535µs 903ns". */
function toSeconds(duration: string): number {
  const parts = [...duration.matchAll(/(\d+)(\S+)/g)].map(
    ([, count, unit = '']) => Number(count) * (SECONDS_IN[unit] ?? NaN),
  );
  const seconds = parts.reduce((sum, part) => sum + part, 0);
  if (Number.isNaN(seconds)) throw new Error(`forge gave a duration in an unknown unit: ${duration}`);
  return seconds;
}

export function readCampaign(what: string, finished: Finished): Campaign {
  const [suite] = Object.values(
    verdictJson(what, finished) as Record<string, { test_results?: Record<string, TestResult> }>,
  );
  const [result] = Object.values(suite?.test_results ?? {});
  if (result === undefined || result.status === 'Skipped') throw new NoVerdict(what, finished);

  const { status, reason, counterexample, kind, duration } = result;
  const handlers = Object.values(kind.Invariant?.metrics ?? {});
  const effectiveCalls = handlers.reduce((sum, { calls, discards }) => sum + calls - discards, 0);
  const campaign = { effectiveCalls, seconds: toSeconds(duration) };
  if (status === 'Success') return campaign;
  if (!kind.Invariant) return { ...campaign, failure: { reason: `setUp: ${reason}`, calls: 0 } };
  // A campaign that forge gave up on is reported as a failure too, but has no calls to show for it.
  if (!counterexample?.Sequence) throw new NoVerdict(what, finished);
  return { ...campaign, failure: { reason: reason ?? 'empty revert', calls: counterexample.Sequence[1].length } };
}
