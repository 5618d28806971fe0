/* eslint-disable @typescript-eslint/no-explicit-any -- code must compile without declarations, and only `any` lets it */
// The types of a source's tools. They travel in a member named "~tools", which is never set. It is a plain name
// and not a symbol, so that declarations from two copies of the package agree.
import type { ValueOf } from "./value-of.js";

/** What the compiler knows of one tool. */
export interface ToolType<Input = any, Output = any, Value = any, Data = unknown> {
  /** The arguments, as JSON carries them. */
  input: Input;
  /** The result, as JSON carries it. */
  output: Output;
  /** What the method returns. */
  value: Value;
  /** What the caller's `data` must hold. */
  data: Data;
}

/** The tools of a source without types: any name may be one. */
export type UntypedTools = Record<string, ToolType>;

/** Each tool of a source, by name, with its `input` and `output` as JSON carries them. */
export type InferTools<Source> = InputsAndOutputs<ToolTypes<Source>>;

type InputsAndOutputs<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends { input: infer Input; output: infer Output }
    ? { input: Input; output: Output }
    : never;
} & (string extends keyof Tools ? Record<string, any> : unknown);

/** Maps each name to a `ToolType`. It has an index signature if a part of the source has no types. */
export type ToolTypes<Source> = Intersection<ToolsOfEach<Source>>;

/** The same under names that start with `Prefix`. */
export type PrefixedTools<Tools, Prefix extends string> = string extends Prefix
  ? UntypedTools
  : { [Name in keyof Tools as string extends Name ? Name : `${Prefix}${Name & string}`]: Tools[Name] };

/** The tools whose names are known, without the index signature that stands for the rest. */
export type KnownTools<Tools> = {
  [Name in keyof Tools as string extends Name ? never : Name]: Tools[Name];
};

/** What the caller's `data` must hold for all of the tools. */
export type DataOf<Source> = DataOfEach<KnownTools<ToolTypes<Source>>>;

type DataOfEach<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends { data: infer Data } ? (data: Data) => void : never;
}[keyof Tools] extends (data: infer All) => void
  ? All
  : unknown;

// The first test ends the recursion at `ToolSource` itself, and at `any`.
type ToolsOfEach<Source> = object extends Source ? UntypedTools : ToolsOf<Source>;

type ToolsOf<Source> = Source extends readonly (infer Item)[]
  ? ToolsOfEach<Item>
  : "~tools" extends keyof Source
    ? Carried<Source, Source["~tools"]>
    : UntypedTools;

/** The member of a class also admits `object`, so that a subclass can have other tools than its base. */
type Carried<Source, Member> = Member extends { readonly tools: infer Tools }
  ? Tools
  : Member extends { readonly methods: infer Tools }
    ? { [Name in keyof Tools]: DeclaredTool<Tools[Name], MethodOf<Source, Tools[Name]>> }
    : never;

type MethodOf<Instance, Declared> = Declared extends { method: infer Method extends string }
  ? Instance extends Record<string, any> // An index reaches a private method only this way.
    ? Instance[Method]
    : never
  : never;

/** Completes what the generator declared of a tool with the types that only its function has. */
export type DeclaredTool<Declared, Fn> = Declared extends { input: infer Input; output: infer Output }
  ? ToolType<Input, Output, Returned<Fn>, InjectedData<Declared, Fn> & ContextData<Declared, Fn>>
  : never;

type Returned<Fn> = Fn extends (...params: never) => infer Out ? ValueOf<Awaited<Out>> : unknown;

type ParameterAt<Fn, Index> = Fn extends (...params: infer Params) => any
  ? Params[Index & keyof Params]
  : unknown;

/** `injected` maps each member of `data` to the position of its parameter, and perhaps to a member of that. */
type InjectedData<Declared, Fn> = Declared extends { injected: infer Places }
  ? { [Name in keyof Places]: TypeAt<Fn, NonNullable<Places[Name]>> }
  : unknown;

type TypeAt<Fn, Place> = Place extends [infer Position, infer Member]
  ? NonNullable<ParameterAt<Fn, Position>>[Member & keyof NonNullable<ParameterAt<Fn, Position>>]
  : ParameterAt<Fn, Place>;

type ContextData<Declared, Fn> = Declared extends { context: infer Position }
  ? NonNullable<ParameterAt<Fn, Position>> extends { readonly data: infer Data }
    ? 0 extends 1 & Data
      ? unknown
      : Data
    : unknown
  : unknown;

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  each: infer All,
) => void
  ? All
  : never;
