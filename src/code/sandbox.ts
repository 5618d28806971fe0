// QuickJS cannot interrupt its own built-in functions, such as a slow regular expression. So it runs in a worker
// thread, which can be ended at any moment and leaves the event loop free.
import { on } from "node:events";
import { ComputeMeter } from "./compute-meter.js";
import { CODE_FILE } from "./guest-source.js";
import type { CodeLimits } from "./limits.js";
import { whenFewerRuns } from "./run-queue.js";
import { startWorker } from "./start-worker.js";

/** How a run of code ended. */
export type Ending =
  /** `isEarly` means that calls were still open when the code returned, or were made after that. */
  | { readonly type: "return"; readonly json: string; readonly isEarly: boolean }
  | { readonly type: "throw"; readonly message: string; readonly line: number | undefined }
  | { readonly type: "limit"; readonly limit: keyof CodeLimits }
  /** It waits for a promise that nothing can settle. */
  | { readonly type: "stuck" }
  | { readonly type: "aborted" }
  | { readonly type: "crash"; readonly cause: unknown };

/** What a call gives the code: a value, or the members of an exception. */
export type Answer = { readonly value: unknown } | { readonly failure: { kind: string; message: string } };

/** Hands a call's answer to the code. Resolves when the sandbox has read it, and so never after its end. */
export type Deliver = (answer: Answer) => Promise<void>;

/** One run of code, and all that it can reach. */
export interface SandboxRun {
  readonly code: string;
  /** The keys of `tools`. */
  readonly names: readonly string[];
  readonly limits: CodeLimits;
  readonly signal: AbortSignal;
  /** Makes a call. It need not settle once the run has ended. */
  readonly call: (name: string, argsJson: string, deliver: Deliver) => Promise<unknown>;
  readonly log: (line: string) => void;
}

interface Message {
  readonly type: "ready" | "idle" | "call" | "log" | "return" | "throw" | "limit";
  readonly text: string;
  readonly detail: string;
}

/** Runs code in a new sandbox, until it has returned and its calls have ended. Throws only if none can be started. */
export async function runInSandbox(run: SandboxRun): Promise<Ending> {
  return (await whenFewerRuns(run.limits.maxRuns, run.signal, () => runInWorker(run))) ?? { type: "aborted" };
}

async function runInWorker(run: SandboxRun): Promise<Ending> {
  const { code, names, limits } = run;
  const worker = await startWorker({ code, names, limits });
  const meter = new ComputeMeter(worker);
  const signal = AbortSignal.any([run.signal, meter.signal]);
  let returned: { json: string; turn: number } | undefined;
  let callCount = 0;
  // The worker takes one turn to start the code, and one for the answer to each call.
  let turnsDone = 0;
  const unread: (() => void)[] = [];

  function startCall(id: number, name: string, argsJson: string): void {
    const deliver: Deliver = (answer) => {
      worker.postMessage(JSON.stringify({ id, ...answer }));
      return new Promise((resolve) => unread.push(resolve));
    };
    run.call(name, argsJson, deliver).catch((cause: unknown) => worker.emit("error", cause));
  }

  try {
    // A loop and not a listener, so that inner calls keep the async context, and with it the active span.
    for await (const [message] of on(worker, "message", { signal, close: ["exit"] })) {
      const { type, text, detail } = message as Message;
      if (type === "ready") meter.limitTo(limits.maxComputeMs);
      else if (type === "log") run.log(text);
      else if (type === "call") startCall(callCount++, detail, text);
      else if (type === "return") returned = { json: text, turn: turnsDone };
      else if (type === "throw") return { type, message: text, line: lineIn(detail) };
      else if (type === "limit") return { type, limit: text as keyof CodeLimits };
      else if (++turnsDone > callCount) break;
      else if (turnsDone > 1) unread.shift()?.();
    }
    if (!returned) return { type: "stuck" };
    return { type: "return", json: returned.json, isEarly: returned.turn < callCount };
  } catch (cause) {
    if (run.signal.aborted) return { type: "aborted" };
    return meter.signal.aborted ? { type: "limit", limit: "maxComputeMs" } : { type: "crash", cause };
  } finally {
    meter.stop();
    // An error that comes while the thread is ending must not become an uncaught exception.
    await worker.on("error", () => undefined).terminate();
  }
}

function lineIn(stack: string): number | undefined {
  return Number.parseInt(stack.split(`${CODE_FILE}:`)[1] ?? "") || undefined;
}
