// `serve --watch` keeps the client's connection in one process, and runs each version of the module in a worker
// process. Node cannot unload a module, nor the timers and sockets that it has opened.
import type { Progress } from "../../src/call/policy.js";
import type { SideKind, ToolDefinition } from "../../src/call/tool-definition.js";
import type { ToolErrorKind } from "../../src/call/tool-error.js";
import type { ToolSuccess } from "../../src/call/tool-result.js";

/** Set in a worker's environment. It gets the same command line as the server. */
export const WORKER_VARIABLE = "TOOLCRIB_WATCH_WORKER";

/** The tools, or one of the side boxes. */
export type Section = "tool" | SideKind;

/** What a module offers. */
export interface Lists {
  readonly description?: string | undefined;
  readonly definitions: Readonly<Record<Section, readonly ToolDefinition[]>>;
}

/** A call for the worker to run. */
export interface WorkerCall {
  readonly section: Section;
  readonly name: string;
  readonly input: unknown;
  readonly calledAs: string;
  /** Tells apart resources of one name. */
  readonly uri: string | undefined;
  /** Holds unless the module sets `maxResultChars`. */
  readonly defaultMaxChars: number | undefined;
}

/** A result as JSON. Of its `value`, the server needs to know only the kind. */
export type SentResult =
  | { readonly ok: false; readonly kind: ToolErrorKind; readonly text: string }
  | (Pick<ToolSuccess, "ok" | "text" | "json" | "content" | "meta"> & {
      readonly valueKind: "none" | "bytes" | "other";
      readonly isCut: boolean;
    });

/** To the worker: a call with its id, or the id alone, which aborts that call. */
export interface ToWorker {
  readonly id: string;
  readonly call?: WorkerCall;
}

/** From the worker. The module may send messages of its own, which have none of these keys. */
export interface FromWorker {
  readonly toolcribLists?: Lists;
  readonly toolcribCall?: { readonly id: string; readonly progress?: Progress; readonly result?: SentResult };
}
