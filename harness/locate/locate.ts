/** Takes a failing trace once more, watching both sides, to say where in the source the failure is. */
import type { Invariant } from '../../model/core/invariant.ts';
import { flatten } from '../../model/core/messages.ts';
import type { Query } from '../../model/core/observation.ts';
import { tryPredict } from '../../model/core/predict.ts';
import type { Chain } from '../chain/chain.ts';
import type { Deployment } from '../deploy/deploy.ts';
import { DEPLOYMENT, type Divergence } from '../lockstep/divergence.ts';
import type { Monitor } from '../lockstep/monitor.ts';
import type { Session, StepOptions, StepResult } from '../lockstep/session.ts';
import { OPEN_IMPLEMENTATION } from '../lockstep/start.ts';
import type { Tally } from '../lockstep/tally.ts';
import type { Target } from '../lockstep/target.ts';
import { Tester, unlessAborted } from '../lockstep/tester.ts';
import type { Counterexample } from '../shrink/shrink.ts';
import type { Program } from '../source/program.ts';
import { artifactsToRead, type Sources } from '../source/sources.ts';
import { describeStep } from '../trace/describe.ts';
import type { TraceStep } from '../trace/trace.ts';
import { BytecodeTrail, originOfRevert } from './bytecode-trail.ts';
import { CallGraph } from './call-graph.ts';
import { type Grounds, spied } from './claims.ts';
import { ModelTrail } from './model-trail.ts';
import type { Place } from './place.ts';
import { CREATION_RULES, functionFor, inBytecode, inModel, ruleNamed, Scene } from './scene.ts';

/** One cause often breaks many invariants. */
const MAX_CLAIMS = 2;

class Locator implements Monitor {
  places: Place[] = [];
  /** The invariants to place. Where something differs, that is nearer to the cause than they are. */
  readonly claims: readonly Invariant[];
  readonly grounds = new Map<string, Grounds>();
  private readonly deployment: BytecodeTrail;
  private stepsTaken = 0;

  constructor(
    private readonly target: Target,
    private readonly programs: readonly Program[],
    private readonly divergence: Divergence,
    invariants: readonly Invariant[],
  ) {
    const broken = divergence.differences.length > 0 ? [] : divergence.broken.slice(0, MAX_CLAIMS);
    this.claims = broken.flatMap((id) => invariants.filter((invariant) => invariant.id === id));
    this.deployment = new BytecodeTrail(programs);
  }

  async deploy(chain: Chain, deploy: () => Promise<Deployment>): Promise<Deployment> {
    const { during, queries } = this.divergence;
    if (during !== DEPLOYMENT) return deploy();
    try {
      return await chain.tracing(this.deployment.tracer, deploy);
    } finally {
      if (queries.length === 0) this.places = this.ofDeployment();
    }
  }

  async compare(session: Session, queries: readonly Query[], tally: Tally): Promise<Divergence | undefined> {
    const { programs, divergence, deployment: bytecode, target } = this;
    const [query] = divergence.during === DEPLOYMENT ? divergence.queries : [];
    if (query) {
      const unused = { model: new ModelTrail(), prediction: undefined, execution: undefined, facts: [] };
      const places = await new Scene({ programs, session, bytecode, ...unused }).placesOf(divergence);
      const contract = target.system.functions.get(query.kind)?.contract ?? '';
      const creation = inModel(
        divergence.differences[0]?.field ?? '',
        'rule',
        ruleNamed(target.system, contract, ...CREATION_RULES),
      );
      this.places = creation.length > 0 ? [...places.filter(({ side }) => side === 'bytecode'), ...creation] : places;
    }
    return session.compare(queries, tally);
  }

  async step(session: Session, step: TraceStep, options: StepOptions): Promise<StepResult> {
    const { programs, divergence } = this;
    const isGenesis = options.check !== undefined;
    const isFailing = isGenesis
      ? divergence.during === describeStep(this.target.system, step)
      : ++this.stepsTaken === divergence.step;
    // A spied invariant is not known as an inherited one, and so may be held against an earlier step.
    if (!isFailing)
      return session.step(step, options).then((result) => (isGenesis ? result : { ...result, divergence: undefined }));

    const [bytecode, model] = [new BytecodeTrail(programs), new ModelTrail()];
    const result = await session.step(step, { ...options, tracer: bytecode.tracer });
    const { before, execution, state } = result;
    const call = execution && 'upgrade' in step ? undefined : step;
    const prediction = result.prediction && call && model.during(() => tryPredict(before, call));
    const scene = new Scene({ programs, session, bytecode, model, prediction, execution, facts: [...state.compared] });
    this.places = await scene.placesOf(divergence);
    for (const claim of this.claims)
      this.places.push(...(await scene.placesOfBreach(claim, this.grounds.get(claim.id))));
    return result;
  }

  /** A constructor or an initializer that ends otherwise than it should. The field begins with the contract's name. */
  private ofDeployment(): Place[] {
    const { target, programs, deployment } = this;
    const about = this.divergence.differences[0]?.field ?? '';
    const [contract = '', which] = about.split(' ');
    const { file } = (which === 'upgrade' ? target.upgrade : target.build)[contract] ?? {};
    const isOwn = (program: Program | undefined): boolean => program !== undefined && program.artifact.file === file;
    if (about.endsWith(OPEN_IMPLEMENTATION)) {
      const [entry] = programs.filter(isOwn).flatMap((program) => new CallGraph(program).named('initialize'));
      return inBytecode(about, 'no check', entry && [{ ...entry, at: entry.definition, caller: undefined }]);
    }
    const last = deployment.calls.findLast((root) => flatten(root).some(({ program }) => isOwn(program)));
    return [
      ...(last?.ok === false ? inBytecode(about, 'reverted', originOfRevert(last)) : []),
      ...(last?.ok ? inBytecode(about, 'no check', functionFor([last])) : []),
      ...inModel(about, 'rule', ruleNamed(target.system, contract, ...CREATION_RULES)),
    ];
  }
}

export interface LocateOptions {
  readonly sources: Sources;
  /** Those that the tester has. */
  readonly invariants: readonly Invariant[];
  readonly signal?: AbortSignal | undefined;
}

/** @returns what could be found, which without source maps is the model's side alone. */
export async function locate(
  tester: Tester,
  { trace, divergence }: Counterexample,
  { sources, invariants, signal }: LocateOptions,
): Promise<Place[]> {
  const { target } = tester;
  // A fixture's lines would not help.
  const members = [...target.system.members.values()].filter(({ placement }) => placement.role);
  const locator = new Locator(target, sources.programsOf(artifactsToRead(target, members)), divergence, invariants);
  const { claims, grounds } = locator;
  const watched = invariants.map((one) =>
    claims.includes(one) ? spied(one, (found) => grounds.set(one.id, found)) : one,
  );
  // The usual tester has its worlds deployed already.
  const own = divergence.step === 0 || claims.length > 0 ? new Tester(target, watched, () => locator) : tester;
  if (divergence.step === 0) await unlessAborted(signal, () => own.start(trace.setup, signal));
  else await own.replay({ ...trace, steps: trace.steps.slice(0, divergence.step) }, { monitor: locator, signal });
  return locator.places;
}
