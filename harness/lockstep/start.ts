/** Sets up the starting world on both sides, comparing as it goes: deployment first, then each genesis step. */
import { encodeCall } from '../../model/core/coding.ts';
import { genesisOf } from '../../model/core/genesis.ts';
import type { Invariant } from '../../model/core/invariant.ts';
import type { Query } from '../../model/core/observation.ts';
import type { Call, Setup } from '../../model/core/steps.ts';
import { START_TIME } from '../../model/core/world.ts';
import { Chain } from '../chain/chain.ts';
import { deploy, type Deployment, FaultyDeployment, RefusedDeployment } from '../deploy/deploy.ts';
import type { Implementation } from '../deploy/deployer.ts';
import { initializerCalls } from '../deploy/ways.ts';
import { namedInLogs, watchedFromStart } from '../observe/watch.ts';
import { describeStep } from '../trace/describe.ts';
import { Acceptor } from './accept.ts';
import { suggested } from './diagnose.ts';
import { DEPLOYMENT, type Divergence } from './divergence.ts';
import { type Monitor, UNMONITORED } from './monitor.ts';
import { Session } from './session.ts';
import { type Counts, emptyTally } from './tally.ts';
import type { Target } from './target.ts';

export const OPEN_IMPLEMENTATION = "implementation's initialize";

/** Narrows the comparison of state to one stage's facts, to confirm a known failure quickly. */
export interface Focus {
  readonly during?: string | undefined;
  readonly queries: readonly Query[];
}

export interface Start {
  /** What is wrong with the build before any step is taken. */
  readonly findings: readonly Divergence[];
  /** Nothing if the world could not be set up at all. */
  readonly session?: Session;
  readonly deployment?: Deployment;
  readonly genesis?: readonly Call[];
  /** A contract could not be deployed, so those two say what should have happened. */
  readonly isOnlyIntended?: boolean;
  /** Why the build rightly cannot be deployed as the setup says, if it cannot. */
  readonly refusal?: RefusedDeployment;
  /** How often each accepted difference came up. */
  readonly accepted: Counts;
}

export async function start(
  target: Target,
  setup: Setup,
  invariants: readonly Invariant[],
  { focus, signal, monitor = UNMONITORED }: { focus?: Focus; signal?: AbortSignal; monitor?: Monitor } = {},
): Promise<Start> {
  const { system } = target;
  const chain = await Chain.create(target.engine, START_TIME);
  chain.signal = signal;
  const tally = emptyTally();
  const { accepted } = tally;
  const acceptor = new Acceptor(target.accept, system, accepted);

  let deployment: Deployment;
  try {
    deployment = await monitor.deploy(chain, () => deploy(chain, target, setup));
  } catch (error) {
    if (error instanceof RefusedDeployment) return { findings: [], refusal: error, accepted };
    if (!(error instanceof FaultyDeployment)) throw error;
    const finding = faultyDeployment(`${error.contract} deployment`, error.model, error.bytecode);
    const { intended } = error;
    const genesis = intended && genesisOf(intended.world, setup).steps;
    return { findings: [{ ...finding, accept: [] }], deployment: intended, genesis, isOnlyIntended: true, accepted };
  }
  const { implementations, logs, world } = deployment;
  const findings = (await openImplementations(chain, target, implementations))
    .map(({ contract, isUpgrade }) => `${contract} ${isUpgrade ? 'upgrade ' : ''}${OPEN_IMPLEMENTATION}`)
    .filter((title) => !acceptor.deployment(title))
    .map((title) => faultyDeployment(title, 'reverts', 'succeeds'));

  const session = new Session(chain, target, implementations, invariants, setup, world);
  const asked = (stage: string): readonly Query[] => (focus?.during === stage ? focus.queries : []);
  function note(divergence: Divergence | undefined, during: string): void {
    if (divergence === undefined) return;
    findings.push({ ...divergence, step: 0, during });
    session.ignore(divergence.queries);
  }

  const first = focus ? asked(DEPLOYMENT) : [...watchedFromStart(world), ...namedInLogs(world, logs)];
  const differing = await monitor.compare(session, first, tally);
  const contract = differing?.queries[0] && system.functions.get(differing.queries[0].kind)?.contract;
  const isPredicted = deployment.contracts.some(({ name, read }) => name === contract && read === undefined);
  note(
    differing && isPredicted ? { ...differing, accept: [], remedy: `${contract}: { start: 'read' }` } : differing,
    DEPLOYMENT,
  );

  const { steps: genesis } = genesisOf(world, setup);
  for (const step of focus?.during === DEPLOYMENT ? [] : genesis) {
    const stage = describeStep(system, step);
    const check = focus ? 'outcome' : 'state';
    const { divergence, execution } = await monitor.step(session, step, { tally, check, also: asked(stage), signal });
    // What follows from an earlier finding is not a finding of its own.
    if (findings.every(({ queries }) => queries.length === 0)) note(divergence, stage);
    else session.ignore(divergence?.queries ?? []);
    if (divergence && execution?.receipt.ok === false) return { findings, deployment, genesis, accepted };
  }
  await session.mark();
  return { findings, session, deployment, genesis, accepted };
}

/** The implementations that anyone can initialize, and so own. */
async function openImplementations(
  chain: Chain,
  { system, upgraded }: Target,
  implementations: readonly Implementation[],
): Promise<Implementation[]> {
  const open = new Set<Implementation>();
  for (const implementation of implementations) {
    const fitted = implementation.isUpgrade ? upgraded : system;
    for (const { fn, args } of initializerCalls(fitted, fitted.member(implementation.contract))) {
      const { answer } = await chain.inspect((sandbox) =>
        sandbox.call(system.definition.outsider, implementation.address, encodeCall(fn, args)),
      );
      if (answer.ok) open.add(implementation);
    }
  }
  return [...open];
}

function faultyDeployment(field: string, model: string, bytecode: string): Divergence {
  return {
    step: 0,
    during: DEPLOYMENT,
    differences: [{ field, model, bytecode }],
    broken: [],
    culprit: DEPLOYMENT,
    symptoms: [field],
    queries: [],
    accept: suggested([{ deployment: field }]),
  };
}
