/** Sets up the starting world on both sides, comparing as it goes: deployment first, then each genesis step. */
import { deployedWorld, genesis, initializations } from '../../model/genesis.ts';
import type { Invariant } from '../../model/invariants/invariant.ts';
import { accounts, type ContractName } from '../../model/names.ts';
import { calldataOf, DEFAULT_SETUP, functionOf, type Setup } from '../../model/steps.ts';
import type { Address } from '../../model/values.ts';
import { blankWorld, DEFAULT_VARIANT } from '../../model/world.ts';
import { Chain } from '../chain/chain.ts';
import { deploy, DeploymentFailed, type Implementation } from '../chain/deploy.ts';
import type { Question } from '../observe/fact.ts';
import { survey } from '../observe/questions.ts';
import { describeOutcome, describeStep } from '../report/describe.ts';
import { DEPLOYMENT, type Divergence } from './divergence.ts';
import { Session } from './session.ts';
import { emptyTally } from './tally.ts';
import { type Target, variantOf } from './target.ts';

/** Narrows the comparison of state to one stage's facts, to confirm a known failure quickly. */
export interface Focus {
  readonly during?: string | undefined;
  readonly questions: readonly Question[];
}

export async function start(
  target: Target,
  setup: Setup,
  invariants: readonly Invariant[],
  focus?: Focus,
): Promise<Session | Divergence> {
  const chain = await Chain.create(target.engine);
  for (const [account, wei = 0n] of Object.entries(blankWorld().ether)) await chain.fund(account as Address, wei);

  const variant = variantOf(target.build);
  let implementations: Implementation[];
  try {
    implementations = await deploy(chain, target.build, target.upgrade, initializations(setup, variant));
  } catch (error) {
    if (!(error instanceof DeploymentFailed)) throw error;
    return faultyDeployment(error.contract, 'deployment', 'succeeds', describeOutcome(undefined, error.receipt));
  }
  const open = await findOpenImplementation(chain, implementations);
  if (open)
    return faultyDeployment(
      open.contract,
      `${open.isUpgrade ? 'upgrade ' : ''}implementation's initialize`,
      'reverts',
      'succeeds',
    );

  const session = new Session(chain, target, implementations, invariants, setup, deployedWorld(setup, variant));
  const asked = (stage: string): readonly Question[] => (focus?.during === stage ? focus.questions : []);
  const deployed = await session.compare(
    focus
      ? asked(DEPLOYMENT).map(({ kind, args }) => session.facts.get(kind, args))
      : survey(session.facts, session.world),
  );
  if (deployed) return { ...deployed, during: DEPLOYMENT };

  const tally = emptyTally();
  for (const step of genesis(setup)) {
    const also = focus?.during === undefined ? [] : asked(describeStep(step));
    const { divergence } = await session.step(step, { tally, check: focus ? 'outcome' : 'state', also });
    if (divergence) return { ...divergence, step: 0, during: describeStep(step) };
  }
  await session.mark();
  return session;
}

/** An implementation that anyone can initialize, and so own. */
async function findOpenImplementation(
  chain: Chain,
  implementations: readonly Implementation[],
): Promise<Implementation | undefined> {
  const calls = initializations(DEFAULT_SETUP, DEFAULT_VARIANT);
  for (const implementation of implementations) {
    for (const call of calls.filter((step) => functionOf(step)?.contract === implementation.contract)) {
      const { answer } = await chain.inspect((sandbox) =>
        sandbox.call(accounts.outsider, implementation.address, calldataOf(call)),
      );
      if (answer.ok) return implementation;
    }
  }
  return undefined;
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
