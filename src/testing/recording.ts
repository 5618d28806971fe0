// A recording has one line of JSON for each reply of a model.
import { readMessages } from "../agent/lazy-messages.js";
import type { Message, Model, ModelRequest, ModelResponse } from "../agent/model.js";
import { quote } from "../display/control-codes.js";
import { cached } from "../json/cached.js";
import { hashOf } from "../json/hash.js";
import { canonicalText, copyJson } from "../json/json.js";
import { head } from "../json/shorten.js";

const VERSION = 1;
const REMEDY = "Record it again with recordModel(model, file).";

interface Line {
  readonly version: number;
  /** A hash of all that the model read. */
  readonly request: string;
  /** For people who read the file. */
  readonly prompt: string;
  readonly response: ModelResponse;
}

/** Passes requests on to `model`, and writes its replies to `file` for `replayModel`. The first reply replaces the file. */
export function recordModel(model: Model, file: string | URL): Model {
  const fs = process.getBuiltinModule("node:fs");
  const path = typeof file === "string" ? file : process.getBuiltinModule("node:url").fileURLToPath(file);
  fs.mkdirSync(process.getBuiltinModule("node:path").dirname(path), { recursive: true });
  let flag = "w";
  return {
    info: model.info,
    async generate(request) {
      const about = { version: VERSION, request: keyOf(request), prompt: promptOf(request) };
      const response = await model.generate(request);
      // The provider's own form is only needed to send the turn back to it.
      const { native: _, ...message } = response.message;
      const line: Line = { ...about, response: { ...response, message } };
      fs.writeFileSync(path, `${JSON.stringify(line)}\n`, { flag });
      flag = "a";
      return response;
    },
  };
}

/** A model that gives the replies that `recordModel` wrote to `file`. A request that was not recorded fails. */
export function replayModel(file: string | URL): Model {
  const replies = new Map<string, ModelResponse[]>();
  for (const { request, response } of readLines(file)) cached(replies, request, () => []).push(response);

  function reply(request: ModelRequest): ModelResponse {
    request.signal?.throwIfAborted();
    const left = replies.get(keyOf(request));
    const response = left?.shift();
    if (!response) {
      const cause = left
        ? "it is asked more often than it was recorded"
        : "the prompt, the instructions, a tool's definition or a result has changed";
      throw new Error(`${String(file)} has no reply to ${quote(promptOf(request))}: ${cause}. ${REMEDY}`);
    }
    if (response.message.text) request.onText?.(response.message.text);
    return copyJson(response);
  }
  return { generate: (request) => Promise.resolve(request).then(reply) };
}

function readLines(file: string | URL): Line[] {
  const fs = process.getBuiltinModule("node:fs");
  if (!fs.existsSync(file))
    throw new Error(`There is no recording at ${String(file)}. Make it with recordModel(model, file).`);
  const texts = fs.readFileSync(file, "utf8").split("\n");
  // `trim` also drops a carriage return and a byte order mark.
  return texts.flatMap((text, index) => {
    if (!text.trim()) return [];
    const line = parseLine(text.trim());
    if (line?.version === VERSION && line.response?.message) return line as Line;
    throw new Error(
      `Line ${index + 1} of ${String(file)} is not a reply that this version can read. ${REMEDY}`,
    );
  });
}

function parseLine(text: string): Partial<Line> | undefined {
  try {
    return JSON.parse(text) as Partial<Line>;
  } catch {
    return undefined;
  }
}

function keyOf(request: ModelRequest): string {
  const { instructions, toolChoice, output } = request;
  const tools = request.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const read = { instructions, toolChoice, output, tools, messages: readMessages(request).map(withoutIds) };
  return hashOf(canonicalText(JSON.parse(JSON.stringify(read))));
}

/** Ids may be random, and say nothing of what the model read. */
function withoutIds(message: Message): unknown {
  if (message.role === "user") return message;
  if (message.role === "tool") return message.results.map(({ name, text, content }) => [name, text, content]);
  return [message.text, message.calls.map(({ name, args }) => [name, args])];
}

function promptOf(request: ModelRequest): string {
  const prompts = readMessages(request).filter((message) => message.role === "user");
  return head(prompts.at(-1)?.text ?? "", 80);
}
