/** The Solidity that takes a step, without any check of it. */
import type { Prediction } from '../../model/core/predict.ts';
import { type Call, calldataOf, earlyFailureOf, targetOf, type Wait } from '../../model/core/steps.ts';
import type { Address } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';
import { ORDINARY } from '../chain/budget.ts';
import { budgetOf } from '../lockstep/gas.ts';
import type { Expressions } from './expressions.ts';

export interface Sent {
  readonly step: Call;
  readonly before: World;
  readonly prediction: Prediction | undefined;
  /** Only how it ends as it is sent counts: it is not tried with more gas, nor may it fail early. */
  readonly isExact: boolean;
}

const gasLiteral = (gas: number): string => (gas === ORDINARY.gas ? 'TX_GAS' : `${gas}`);

/** Whether the decoder may stop the call at a dirty item, however much gas it has. */
export const mayBeRefused = ({ system }: World, step: Call): boolean =>
  earlyFailureOf(system, { ...step, gas: undefined }) === 'may';

export class Sending {
  constructor(private readonly expressions: Expressions) {}

  wait({ chainId, tokenAt }: Wait, { timestamp, blockNumber, system }: World): string[] {
    const { expressions } = this;
    const lines = [`vm.warp(${timestamp});`, `vm.roll(${blockNumber});`];
    if (chainId !== undefined) lines.push(`vm.chainId(${chainId});`);
    if (tokenAt === undefined) return lines;
    const token = system.member(system.definition.movableToken as string).address;
    return [...lines, `vm.etch(${expressions.address(tokenAt)}, ${expressions.address(token)}.code);`];
  }

  /** An expression for the result of a call that is a transaction of its own. */
  alone(origin: Address, sent: Sent): string {
    return origin === sent.step.from && sent.step.gas === undefined
      ? `send(${this.parts(sent)})`
      : `sendAlone(${this.expressions.address(origin)}, ${this.call(sent)})`;
  }

  /** Statements that leave the calls' results in `results`. */
  together(origin: Address, calls: readonly Sent[]): string[] {
    return [
      `Call[] memory calls = new Call[](${calls.length});`,
      ...calls.map((sent, i) => `calls[${i}] = ${this.call(sent)};`),
      `Result[] memory results = this.sendTogether(${this.expressions.address(origin)}, calls);`,
    ];
  }

  private call(sent: Sent): string {
    const { gas } = sent.step;
    const call = `callOf(${this.parts(sent)})`;
    return gas === undefined ? call : `${sent.isExact ? 'withGas' : 'withGasRisingFrom'}(${gas}, ${call})`;
  }

  private parts({ step, before, prediction }: Sent): string {
    const { expressions } = this;
    const [to, data] = [targetOf(before.system, step), calldataOf(before.system, step)];
    const gas = gasLiteral(budgetOf(data, prediction, before).gas);
    return [
      expressions.address(step.from),
      expressions.address(to),
      step.value,
      gas,
      expressions.calldata(to, data),
    ].join(', ');
  }
}
