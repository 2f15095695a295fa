/** Each contract's functions by name. A contract's module exports its public functions and nothing else. */
import type { ContractName } from '../names.ts';
import * as assets from './asset-manager.ts';
import * as bond from './bond.ts';
import * as erc1155 from './erc1155.ts';
import * as erc20 from './erc20.ts';
import * as erc721 from './erc721.ts';
import * as escrow from './escrow.ts';
import * as puppet from './puppet.ts';
import { quirky1155, quirky20, quirky6909, quirky721 } from './quirky-token.ts';
import * as timelock from './timelock.ts';

export const implementations = {
  escrow,
  timelock,
  assets,
  bond,
  erc20,
  erc721,
  erc1155,
  quirky20,
  quirky721,
  quirky1155,
  quirky6909,
  puppet,
  registry: {},
} satisfies Record<ContractName, object>;

type Implementations = typeof implementations;

/** Such as `escrow.withdraw`. */
export type FunctionLabel = {
  [Contract in ContractName]: `${Contract}.${Exclude<keyof Implementations[Contract] & string, 'receive'>}`;
}[ContractName];

type Implementation<Label> = Label extends `${infer Contract extends ContractName}.${infer Name}`
  ? Implementations[Contract][Name & keyof Implementations[Contract]]
  : never;

type WithoutTransaction<Fn> = Fn extends (...args: infer All) => unknown
  ? All extends [unknown, ...infer Args]
    ? Args
    : []
  : never;

export type ArgsOf<Label> = WithoutTransaction<Implementation<Label>>;

export type AnswerOf<Label> = Implementation<Label> extends (...args: never) => infer Answer ? Answer : never;
