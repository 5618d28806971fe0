import { isCut } from "../../src/call/cut-result.js";
import type { CallOptions } from "../../src/call/policy.js";
import type { ToolResult } from "../../src/call/tool-result.js";
import { entryNamed } from "../../src/mcp/serve/content/catalog.js";
import { toOwnBox } from "../../src/toolbox/to-tool-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import {
  WORKER_VARIABLE,
  type FromWorker,
  type Section,
  type SentResult,
  type ToWorker,
  type WorkerCall,
} from "./messages.js";

/** Whether `serve --watch` started this process to run the module. */
export function isWorker(): boolean {
  return process.env[WORKER_VARIABLE] !== undefined && process.send !== undefined;
}

function send(message: FromWorker): void {
  // It fails only if the server has gone, and then this process ends.
  process.send?.(message, undefined, undefined, () => {});
}

function sentResult(result: ToolResult): SentResult {
  if (!result.ok) return { ok: false, kind: result.error.kind, text: result.text };
  const { value, text, json, content, meta } = result;
  const isBytes = ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
  const valueKind = value === undefined ? "none" : isBytes ? "bytes" : "other";
  return { ok: true, text, json, content, meta, valueKind, isCut: isCut(result) };
}

/** Loads the module, and runs the server's calls on it under `policy`, until the server lets go. */
export async function work(load: () => Promise<ToolBox>, policy: CallOptions): Promise<number> {
  delete process.env[WORKER_VARIABLE];
  process.once("disconnect", () => process.exit());
  const box = await load();
  const sectionOf = (section: Section): ToolBox | undefined =>
    section === "tool" ? box : box.sideBox?.(section);
  const running = new Map<string, AbortController>();

  async function run(id: string, call: WorkerCall, signal: AbortSignal): Promise<ToolResult> {
    const { section, name, input, calledAs, uri, defaultMaxChars } = call;
    const own = toOwnBox(box);
    const target = section === "tool" ? own : (entryNamed(own, section, name, uri)?.box ?? toOwnBox([]));
    const hasLimit = target.resolveTool(name)?.levels.some((level) => level.policy.maxResultChars);
    const options: CallOptions = {
      ...policy,
      signal,
      callId: id,
      maxResultChars: hasLimit ? undefined : defaultMaxChars,
      onProgress: (progress) => send({ toolcribCall: { id, progress } }),
    };
    return target.start({ name, input, calledAs, options });
  }

  process.on("message", ({ id, call }: ToWorker) => {
    if (!call) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    void run(id, call, controller.signal).then((result) => {
      running.delete(id);
      send({ toolcribCall: { id, result: sentResult(result) } });
    });
  });
  const sendLists = (): void => {
    const list = (section: Section) => sectionOf(section)?.definitions() ?? [];
    const definitions = {
      tool: list("tool"),
      resource: list("resource"),
      prompt: list("prompt"),
      completion: list("completion"),
    };
    send({ toolcribLists: { description: box.description, definitions } });
  };
  box.onChange?.(sendLists);
  sendLists();
  return new Promise(() => {});
}
