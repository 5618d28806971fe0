import { fork, type ChildProcess } from "node:child_process";
import { onAbort } from "../../src/call/abort.js";
import type { Call, ForwardingTool } from "../../src/call/call.js";
import { failed, succeeded, type ToolResult } from "../../src/call/tool-result.js";
import { UNTYPED } from "../../src/output/shape.js";
import {
  WORKER_VARIABLE,
  type FromWorker,
  type Lists,
  type Section,
  type SentResult,
  type ToWorker,
} from "./messages.js";

const LOST: SentResult = {
  ok: false,
  kind: "execution",
  text: "The module's process ended during the call; its work may still have happened.",
};

function toResult(name: string, sent: SentResult): ToolResult {
  if (!sent.ok) return failed(name, sent.kind, sent.text);
  const { text, json, content, meta, valueKind, isCut } = sent;
  const value = { none: undefined, bytes: new Uint8Array(), other: json ?? {} }[valueKind];
  const outgoing = { value, shape: UNTYPED, cut: isCut ? {} : undefined };
  return Object.assign(succeeded(name, value, { text, json, content, outgoing }, []), meta && { meta });
}

/** The process that runs one version of the module. */
export class Worker {
  /** Whether the module has loaded. If it has not, the process has printed why. */
  readonly loaded: Promise<boolean>;
  /** What it offers, once it has loaded. */
  lists: Lists | undefined;
  hasEnded = false;
  readonly #child: ChildProcess;
  readonly #calls = new Map<string, { call: Call<ForwardingTool>; finish(result: SentResult): void }>();
  #isRetired = false;

  /** With `sharesInput`, the process may ask for approval on the terminal. */
  constructor(sharesInput: boolean, onLists: () => void) {
    const [, program = "", ...args] = process.argv;
    const env = { ...process.env, [WORKER_VARIABLE]: "1" };
    const child = fork(program, args, { env, stdio: [sharesInput ? "inherit" : "ignore", 2, 2, "ipc"] });
    this.#child = child;
    process.once("exit", this.kill);
    this.loaded = new Promise((resolve) => {
      child.on("message", (message: FromWorker | null) => {
        const { toolcribLists: lists, toolcribCall: about } = message ?? {};
        const waiting = about && this.#calls.get(about.id);
        if (about?.progress) waiting?.call.options.onProgress?.(about.progress);
        if (about?.result) waiting?.finish(about.result);
        if (!lists) return;
        this.lists = lists;
        resolve(true);
        onLists();
      });
      const onEnd = (): void => {
        this.hasEnded = true;
        process.off("exit", this.kill);
        for (const { finish } of this.#calls.values()) finish(LOST);
        resolve(false);
      };
      child.once("close", onEnd).once("error", onEnd);
    });
  }

  /** Runs a call in the process. It never rejects. */
  run(section: Section, call: Call<ForwardingTool>): Promise<ToolResult> {
    const { id, name, input, calledAs, options, definition } = call;
    const { signal, maxResultChars: defaultMaxChars } = options;
    if (signal?.aborted)
      return Promise.resolve(failed(name, "aborted", "The call was aborted, so nothing ran."));
    return new Promise((resolve) => {
      const stopListening = signal && onAbort(signal, () => this.#send({ id }));
      const finish = (result: SentResult): void => {
        stopListening?.();
        this.#calls.delete(id);
        resolve(toResult(name, result));
        if (this.#isRetired) this.retire();
      };
      this.#calls.set(id, { call, finish });
      this.#send({ id, call: { section, name, input, calledAs, uri: definition.uri, defaultMaxChars } });
    });
  }

  /** Ends the process once its calls have finished. */
  retire(): void {
    this.#isRetired = true;
    if (this.#calls.size === 0 && this.#child.connected) this.#child.disconnect();
  }

  /** Ends the process now, even if the module keeps its thread busy. */
  readonly kill = (): void => void this.#child.kill("SIGKILL");

  #send(message: ToWorker): void {
    // It fails only if the process has gone, and its end fails the call.
    this.#child.send(message, () => {});
  }
}
