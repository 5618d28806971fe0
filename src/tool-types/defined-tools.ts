import type { ToolType, UntypedTools } from "./tool-types.js";
import type { ValueOf } from "./value-of.js";

/** The one tool of `defineTool`. The model sends `Sent`, if the schema says so, and `execute` gets `In`. */
export type DefinedTools<Name extends string, Sent, In, Out> = string extends Name
  ? UntypedTools
  : Record<Name, ToolType<JsonOf<Narrowed<Sent, In>>, JsonOf<ValueOf<Out>>, ValueOf<Out>>>;

/** Where a schema takes anything, as `z.coerce.date()` does, the model is asked for what comes out. */
type Narrowed<Sent, In> = unknown extends Sent
  ? In
  : Sent extends readonly unknown[]
    ? unknown[] extends Sent
      ? In
      : Sent
    : Sent extends Record<string, unknown>
      ? { [Key in keyof Sent]: Key extends keyof In ? Narrowed<Sent[Key], In[Key]> : Sent[Key] }
      : Sent;

/** A type as JSON carries it. */
export type JsonOf<T> = unknown extends T
  ? T
  : T extends string | number | boolean | null | undefined | void
    ? T
    : T extends bigint | Uint8Array | ArrayBuffer | RegExp
      ? string
      : T extends { toJSON(): infer Own }
        ? JsonOf<Own>
        : T extends ReadonlyMap<infer Key, infer Value>
          ? [Key] extends [string]
            ? Record<string, JsonOf<Value>>
            : [JsonOf<Key>, JsonOf<Value>][]
          : T extends ReadonlySet<infer Item>
            ? JsonOf<Item>[]
            : T extends readonly unknown[]
              ? JsonOfList<T>
              : { [Key in keyof T as DataKey<Key, T[Key]>]: JsonOf<T[Key]> };

// An array is written out, because the compiler would never finish mapping one that holds itself.
type JsonOfList<T extends readonly unknown[]> = T[number][] extends T
  ? JsonOf<T[number]>[]
  : { [Index in keyof T]: JsonOf<T[Index]> };

type DataKey<Key, Value> = Key extends symbol
  ? never
  : 0 extends 1 & Value
    ? Key
    : [Value] extends [(...params: never) => unknown]
      ? never
      : Key;
