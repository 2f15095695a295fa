/** The result of a command, as plain JSON data. The terminal summary, JUnit and HTML are all made from it. */
import type { EngineName } from '../chain/engine.ts';
import type { Coverage } from '../coverage/coverage.ts';
import type { Place } from '../locate/place.ts';
import type { FieldDifference } from '../lockstep/divergence.ts';
import type { Counts } from '../lockstep/tally.ts';

export interface CallAccount {
  readonly call: string;
  readonly outcome: string;
  readonly inner: readonly CallAccount[];
}

export interface SideAccount {
  readonly outcome: string;
  readonly logs: readonly string[];
}

/** What one step did, in words, with names in place of addresses. */
export interface StepAccount {
  readonly step: string;
  /** The name of the id that its arguments stand for, such as `op1`. */
  readonly id?: string;
  /** The model has no rule for it, so invariants and guarantees alone judged it. */
  readonly unpredicted?: boolean;
  /** Absent for a wait or an upgrade. */
  readonly model?: SideAccount;
  readonly bytecode?: SideAccount;
  /** The calls that the step's target made. */
  readonly calls: readonly CallAccount[];
  /** Each field that changed on either side. */
  readonly changes: readonly {
    readonly field: string;
    readonly before: string;
    readonly model: string;
    readonly bytecode: string;
  }[];
}

export interface Failure {
  /** The path of the trace. Empty if it could not be saved. */
  readonly trace: string;
  /** Why the trace could not be saved, and the text that its file would have held. */
  readonly unsaved?: { readonly reason: string; readonly text: string };
  /** False if an interruption came before the unmodified VM had run it. The story then names its steps and no more. */
  readonly confirmed: boolean;
  /** The length of the trace. */
  readonly steps: number;
  /** The function at fault and the symptom. Distinct failures have distinct titles. */
  readonly title: string;
  /** The diverging step, counted from 1. It is 0 if the build failed before the first step. */
  readonly step: number;
  /** For step 0: `deployment`, or the genesis step. */
  readonly during?: string | undefined;
  readonly differences: readonly FieldDifference[];
  /** The IDs of the broken invariants. */
  readonly broken: readonly string[];
  /** Where it is in the Solidity and in the model. Without source maps, only the model's places. */
  readonly places: readonly Place[];
  /** The entries of a config's `accept` that would let it pass, if it is meant. */
  readonly accept: readonly string[];
  /** Another entry of a config that would. */
  readonly remedy?: string;
  /** The steps up to the diverging one. Of a long trace, only the last ones. */
  readonly story: readonly StepAccount[];
  /** What each name such as `op1` stands for. */
  readonly names: Readonly<Record<string, string>>;
  /** The shell command that replays it. Empty if it needs invariants or a config that were given as values. */
  readonly command: string;
}

export interface Source {
  /** `escrow`, `timelock`, `assets`, `bond`, or a name from the config. */
  readonly contract: string;
  /** The artifact's name. */
  readonly name: string;
  /** The Solidity file that it was compiled from, if the artifact says. */
  readonly source?: string | undefined;
  /** The version of solc, if the artifact says. */
  readonly compiler?: string | undefined;
  /** The Keccak-256 hash of its creation code, with zeros where library addresses go. */
  readonly codeHash: string;
  /** The artifact's path, or `bundled`. */
  readonly from: string;
  /** The artifact that an upgrade step switches to. */
  readonly upgradeTo?: string | undefined;
  readonly upgradeName?: string | undefined;
  readonly upgradeSource?: string | undefined;
  readonly upgradeCompiler?: string | undefined;
  readonly upgradeCodeHash?: string | undefined;
  /** The version that it is modelled as, unless that is the latest. */
  readonly version?: string;
  /** Each deployment whose result the model could not predict, with the state that was read from the chain. */
  readonly startsRead?: readonly { readonly deployedWith: string; readonly state: readonly string[] }[];
}

/** The tested contracts' state-changing functions that were called. Each is in one list. */
export interface FunctionReach {
  /** Compared with the model. */
  readonly predicted: readonly string[];
  /** The model has no rule for them. They succeeded, and invariants and guarantees judged what they did. */
  readonly guaranteesOnly: readonly string[];
  /** Every call reverted, so only their refusals were checked. */
  readonly neverSucceeded: readonly string[];
}

export interface Report {
  /** Lockstep's version. */
  readonly version: string;
  /** When the report was made, in ISO 8601. */
  readonly date: string;
  readonly command: 'run' | 'replay' | 'shrink' | 'record';
  /** Only `passed` means that calls were checked, that all agreed, and that the command ran to its end. */
  readonly verdict: 'passed' | 'failed' | 'interrupted';
  /** Calls executed on the bytecode and compared. Not waits, observations or shrinking. */
  readonly steps: number;
  /** Calls that the model has no rule for. They are not among `steps`. */
  readonly unpredictedSteps: number;
  /** The time that those took, without start-up. */
  readonly seconds: number;
  /** The ID of each invariant of the tested contracts, with the number of times that its condition was really evaluated. */
  readonly invariants: Counts;
  readonly failures: readonly Failure[];

  readonly engine: EngineName;
  readonly sources: readonly Source[];
  /** The names of the contracts under test. */
  readonly subjects: readonly string[];
  /** Those, and the contracts that are tested with them. The summary is about these. */
  readonly covered: readonly string[];
  /** The path of the config, if there is one. */
  readonly config?: string | undefined;
  /** The SHA-256 hash of that file. */
  readonly configHash?: string | undefined;
  /** The library was given a config as a value. */
  readonly hasInlineConfig?: boolean;
  /** Each entry of the config's `accept`, with the number of times that it excused a difference. */
  readonly accepted: readonly { readonly entry: string; readonly reason: string; readonly count: number }[];
  /** How the sequences were generated. */
  readonly search?: {
    readonly suite: string;
    readonly seed: number;
    readonly workers: number;
    readonly sequences: number;
    /** It did not stop at the first failure. */
    readonly keptGoing?: boolean;
  };
  /** The traces that were replayed or recorded. */
  readonly traces: readonly { readonly file: string; readonly steps: number; readonly passed: boolean }[];
  /** Each invariant's claim. */
  readonly claims: Record<string, string>;
  /** When each invariant is evaluated. */
  readonly preconditions: Record<string, string>;
  /** The invariants of the tested contracts that were never evaluated. */
  readonly notEvaluated: readonly string[];
  readonly functions: FunctionReach;
  /** Per function, how often the bytecode gave each outcome: `success`, `empty revert` or an error's name. */
  readonly outcomes: Record<string, Counts>;
  /** Per function of the tested contracts, the model's outcomes that were never reached. */
  readonly unreached: Record<string, readonly string[]>;
  /** State-changing functions in the tested contracts' ABIs that were never called, such as `escrow.renounceOwnership()`. */
  readonly neverCalled: readonly string[];
  /** Per handler, how often it `ran` and was `skipped`. */
  readonly handlers: Record<string, Counts>;
  /** Per step function, the changed storage slots that no getter or probe reads. */
  readonly unexplainedWrites: Counts;
  /** Present if it was asked for, and a tested contract has source maps and sources. */
  readonly coverage?: Coverage | undefined;
  /** Coverage was asked for. If there is none, a note says why. */
  readonly wantsCoverage?: boolean;
  /** Anything else that the reader should know. */
  readonly notes: readonly string[];
}

/** What is needed to put a broken invariant into words. */
export type Claims = Pick<Report, 'claims' | 'preconditions'>;
