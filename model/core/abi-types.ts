/** TypeScript's view of an ABI, so that the arguments of rules, events and errors are checked as they are typed. */
import type { ParseAbiItem } from 'abitype';
import type { BUILT_IN_ERRORS } from './abi.ts';
import type { Hex, Value } from './values.ts';

type ValueOf<Parameter> = Parameter extends { type: infer Type }
  ? Type extends `${infer Item}[]` | `${infer Item}[${number}]`
    ? readonly ValueOf<Omit<Parameter, 'type'> & { type: Item }>[]
    : Parameter extends { components: infer Fields }
      ? Readonly<ValuesOf<Fields>>
      : Type extends `${'' | 'u'}int${string}`
        ? bigint
        : Type extends 'bool'
          ? boolean
          : Type extends 'string'
            ? string
            : Hex
  : never;

type ValuesOf<Parameters> = { -readonly [I in keyof Parameters]: ValueOf<Parameters[I]> } extends infer Values extends
  unknown[]
  ? Values
  : never;

// A function that returns nothing may be written as any other.
type ReturnOf<Outputs> = Outputs extends readonly []
  ? void // eslint-disable-line @typescript-eslint/no-invalid-void-type
  : Outputs extends readonly [infer Only]
    ? ValueOf<Only>
    : Readonly<ValuesOf<Outputs>>;

/** While an ABI is still being inferred, it is any list of strings, whose items would nest without end. */
type ItemsOf<Declaration> = string extends Declaration
  ? never
  : Declaration extends string
    ? ParseAbiItem<Declaration>
    : never;
type NameOf<Item> = Item extends { name: infer Name extends string } ? Name : 'construct';
type ByName<Items, Kind> = { [Item in Extract<Items, { type: Kind }> as NameOf<Item>]: Item };
type InputsOf<Item> = Item extends { inputs: infer Inputs } ? ValuesOf<Inputs> : never;
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type OutputOf<Item> = Item extends { outputs: infer Outputs } ? ReturnOf<Outputs> : void;
type Arguments<Table> = { [Name in keyof Table]: InputsOf<Table[Name]> };
type Functions<Table> = { [Name in keyof Table]: (...args: InputsOf<Table[Name]>) => OutputOf<Table[Name]> };

/** Each function's type, by name. The constructor is called `construct`. */
export type FunctionsOf<Abi extends readonly string[]> = Functions<
  ByName<ItemsOf<Abi[number]>, 'function' | 'constructor'>
>;

/** The types of a contract's parts. */
export interface Shape {
  state: object;
  rules: object;
  events: object;
  errors: object;
}

export interface ShapeOf<Abi extends readonly string[], State extends object, Rules extends object = FunctionsOf<Abi>> {
  state: State;
  rules: Rules;
  events: Arguments<ByName<ItemsOf<Abi[number]>, 'event'>>;
  errors: Arguments<ByName<ItemsOf<Abi[number] | (typeof BUILT_IN_ERRORS)[number]>, 'error'>>;
}

type Replacing<Old, New> = Omit<Old, keyof New> & New;

export interface Extended<Base extends Shape, Added extends Shape> {
  state: Base['state'] & Added['state'];
  rules: Replacing<Base['rules'], Added['rules']>;
  events: Replacing<Base['events'], Added['events']>;
  errors: Replacing<Base['errors'], Added['errors']>;
}

/** A module's functions as `tx.this` offers them: without their first parameter. */
export type RulesIn<Module> = {
  [Name in keyof Module]: Module[Name] extends (...all: infer All) => infer Result
    ? (...args: All extends [unknown, ...infer Rest] ? Rest : []) => Result
    : never;
};

/** The ABIs that labels such as `escrow.withdraw` are typed after. Each contract's folder adds its own. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Abis {}

type Labelled = { [Contract in keyof Abis]: FunctionsOf<Abis[Contract]> };

/** Such as `escrow.withdraw`. A function of your own has a label too, but its arguments are not type-checked. */
export type FunctionLabel =
  { [Contract in keyof Abis]: `${Contract}.${keyof Labelled[Contract] & string}` }[keyof Abis] | (string & {});

type FunctionAt<Label> = Label extends `${infer Contract extends keyof Abis}.${infer Name}`
  ? Name extends keyof Labelled[Contract]
    ? Labelled[Contract][Name]
    : undefined
  : undefined;

type ArgsIn<Fn> = Fn extends (...args: infer Args) => unknown ? Args : Value[];
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type AnswerIn<Fn> = Fn extends (...args: never) => infer Answer ? Answer : any;

export type ArgsOf<Label> = ArgsIn<FunctionAt<Label>>;
export type AnswerOf<Label> = AnswerIn<FunctionAt<Label>>;
