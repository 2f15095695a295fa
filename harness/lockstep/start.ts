/** Sets up the starting world on both sides, comparing as it goes: deployment first, then each genesis step. */
import { deployedWorld, genesis, initializations } from '../../model/genesis.ts';
import type { Invariant } from '../../model/invariants/invariant.ts';
import { accounts, type ContractName } from '../../model/names.ts';
import { calldataOf, DEFAULT_SETUP, functionOf, type Setup } from '../../model/steps.ts';
import { blankWorld, DEFAULT_VARIANT } from '../../model/world.ts';
import { Chain } from '../chain/chain.ts';
import { deploy, type Deployment, DeploymentFailed, type Implementation } from '../chain/deploy.ts';
import type { Question } from '../observe/fact.ts';
import { namedIn, survey } from '../observe/questions.ts';
import { describeOutcome, describeStep } from '../report/describe.ts';
import { DEPLOYMENT, type Divergence } from './divergence.ts';
import { Session } from './session.ts';
import { emptyTally } from './tally.ts';
import { type Target, variantOf } from './target.ts';

export const OPEN_IMPLEMENTATION = "implementation's initialize";

/** Narrows the comparison of state to one stage's facts, to confirm a known failure quickly. */
export interface Focus {
  readonly during?: string | undefined;
  readonly questions: readonly Question[];
}

export interface Start {
  /** What is wrong with the build before any step is taken. */
  readonly findings: readonly Divergence[];
  /** Nothing if the world could not be set up at all. */
  readonly session: Session | undefined;
}

export async function start(
  target: Target,
  setup: Setup,
  invariants: readonly Invariant[],
  { focus, signal }: { focus?: Focus | undefined; signal?: AbortSignal | undefined } = {},
): Promise<Start> {
  const { timestamp, ether } = blankWorld();
  const chain = await Chain.create(target.engine, timestamp);
  chain.signal = signal;
  for (const [[account], wei] of ether.entries()) await chain.fund(account, wei);

  const variant = variantOf(target.build);
  let deployment: Deployment;
  try {
    deployment = await deploy(chain, target.build, target.upgrade, initializations(setup, variant));
  } catch (error) {
    if (!(error instanceof DeploymentFailed)) throw error;
    const outcome = describeOutcome(undefined, error.receipt);
    return { findings: [faultyDeployment(error.contract, 'deployment', 'succeeds', outcome)], session: undefined };
  }
  const { implementations, logs } = deployment;
  const findings = (await openImplementations(chain, implementations)).map(({ contract, isUpgrade }) =>
    faultyDeployment(contract, `${isUpgrade ? 'upgrade ' : ''}${OPEN_IMPLEMENTATION}`, 'reverts', 'succeeds'),
  );

  const session = new Session(chain, target, implementations, invariants, setup, deployedWorld(setup, variant));
  const { facts } = session;
  const asked = (stage: string): readonly Question[] => (focus?.during === stage ? focus.questions : []);
  function note(divergence: Divergence | undefined, during: string): void {
    if (divergence === undefined) return;
    findings.push({ ...divergence, step: 0, during });
    session.ignore(divergence.questions);
  }

  const first = focus
    ? asked(DEPLOYMENT).map(({ kind, args }) => facts.get(kind, args))
    : [...survey(facts, session.world), ...namedIn(facts, logs)];
  note(await session.compare(first), DEPLOYMENT);

  const tally = emptyTally();
  for (const step of focus?.during === DEPLOYMENT ? [] : genesis(setup)) {
    const also = focus ? asked(describeStep(step)) : [];
    const { divergence, execution } = await session.step(step, {
      tally,
      check: focus ? 'outcome' : 'state',
      also,
      signal,
    });
    const isRefused = execution?.receipt.ok === false;
    // What follows from an earlier finding is not a finding of its own.
    if (findings.every(({ questions }) => questions.length === 0)) note(divergence, describeStep(step));
    else session.ignore(divergence?.questions ?? []);
    if (isRefused) return { findings, session: undefined };
  }
  await session.mark();
  return { findings, session };
}

/** The implementations that anyone can initialize, and so own. */
async function openImplementations(
  chain: Chain,
  implementations: readonly Implementation[],
): Promise<Implementation[]> {
  const calls = initializations(DEFAULT_SETUP, DEFAULT_VARIANT);
  const open: Implementation[] = [];
  for (const implementation of implementations) {
    for (const call of calls.filter((step) => functionOf(step)?.contract === implementation.contract)) {
      const { answer } = await chain.inspect((sandbox) =>
        sandbox.call(accounts.outsider, implementation.address, calldataOf(call)),
      );
      if (answer.ok) open.push(implementation);
    }
  }
  return open;
}

function faultyDeployment(contract: ContractName, what: string, model: string, bytecode: string): Divergence {
  const field = `${contract} ${what}`;
  const differences = [{ field, model, bytecode }];
  return {
    step: 0,
    during: DEPLOYMENT,
    differences,
    broken: [],
    culprit: DEPLOYMENT,
    symptoms: [field],
    questions: [],
  };
}
