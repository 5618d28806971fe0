import type { ToolError } from "../call/tool-error.js";

/** A `Blob` or a `Response`. In a project without their types, those names would match every value. */
interface Body {
  readonly type: string;
  arrayBuffer(): Promise<unknown>;
}

/** The `value` of a result, for a tool that returns `Out`. */
export type ValueOf<Out> = Out extends {
  readonly ok: true;
  readonly repairs: readonly unknown[];
  readonly value: infer T;
}
  ? T
  : Out extends AsyncIterable<infer Item>
    ? [Item] extends [Uint8Array]
      ? unknown
      : Item[]
    : Out extends Body
      ? unknown
      : Exclude<Out, { readonly ok: false; readonly error: ToolError }>;
