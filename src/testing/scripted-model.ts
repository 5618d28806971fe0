import type { Model, ModelRequest, ModelResponse, Usage } from "../agent/model.js";
import { addUsage, NO_USAGE } from "../agent/usage.js";
import { isObject, type Json } from "../json/json.js";
import { requestRecorder } from "./request-recorder.js";

/** What a scripted model does in one turn. */
export interface ScriptedTurn {
  /** The turn's text. An array gives the pieces in which it is streamed. */
  readonly text?: string | readonly string[] | undefined;
  /** The reasoning that comes before the text. */
  readonly reasoning?: string | undefined;
  /** The tools to call. `args` is the JSON text that a model would send, or a value; the default is `{}`. */
  readonly calls?:
    readonly { readonly name: string; readonly args?: unknown; readonly id?: string }[] | undefined;
  /** Why the turn ends. The default is `"complete"`. */
  readonly stop?: ModelResponse["stop"] | undefined;
  /** The provider's own words for `stop`. */
  readonly reason?: string | undefined;
  /** The tokens to report. The default is none. */
  readonly usage?: Partial<Usage> | undefined;
  /** Fails the request with this error, after any text has been streamed. */
  readonly error?: unknown;
}

/** A model that follows a script. */
export interface ScriptedModel extends Model {
  /** The requests that it has received, in order. */
  readonly requests: readonly ModelRequest[];
  /** Throws if turns of the script are left over, or if `strict` has failed a request. */
  assertDone(): void;
}

type Entry = ScriptedTurn | ((request: ModelRequest) => ScriptedTurn | Promise<ScriptedTurn>);

/**
 * A model for tests, which answers each request with the next turn of `script`. A function in the script makes
 * its turn from the request. With `strict`, a turn that calls a tool which is not offered fails the request.
 *
 * @example
 * scriptedModel([{ calls: [{ name: "forecast", args: { city: "Oslo" } }] }, { text: "Take an umbrella." }]);
 */
export function scriptedModel(
  script: readonly Entry[],
  { strict = false }: { readonly strict?: boolean } = {},
): ScriptedModel {
  if (!Array.isArray(script as unknown)) {
    throw new TypeError('scriptedModel takes an array of turns, such as [{ text: "Hello." }].');
  }
  script.forEach((entry, index) => typeof entry === "function" || checkTurn(entry, index));
  const requests: ModelRequest[] = [];
  const record = requestRecorder();
  let callCount = 0;
  let notOffered: Error | undefined;

  return {
    requests,
    assertDone() {
      if (notOffered) throw notOffered;
      const left = script.length - requests.length;
      if (left > 0)
        throw new Error(
          `The script has ${left} turn(s) left over: only ${requests.length} of ${script.length} were requested.`,
        );
    },
    async generate(request) {
      request.signal?.throwIfAborted();
      const index = requests.push(record(request)) - 1;
      const entry = script[index];
      if (!entry) {
        throw new Error(
          `The script has run out: this is request ${index + 1}, and it has ${script.length} turn(s). Add a turn, such as { text: "Done." }.`,
        );
      }
      const turn = typeof entry === "function" ? checkTurn(await entry(request), index) : entry;
      const unknown =
        strict && turn.calls?.find((call) => !request.tools.some(({ name }) => name === call.name));
      if (unknown) {
        const offered = request.tools.map(({ name }) => name).join(", ") || "none";
        throw (notOffered = new Error(
          `Turn ${index + 1} of the script calls "${unknown.name}", which is not offered. The tools are: ${offered}.`,
        ));
      }
      if (turn.reasoning) request.onReasoning?.(turn.reasoning);
      const pieces = [turn.text ?? []].flat();
      for (const piece of pieces) request.onText?.(piece);
      if (turn.error !== undefined) throw turn.error;

      const calls = (turn.calls ?? []).map(({ name, args = {}, id }) => ({
        id: id ?? `call_${++callCount}`,
        name,
        // Only what JSON can carry, as from a real model: a Date arrives as its text.
        args: JSON.parse(JSON.stringify(args)) as Json,
      }));
      return {
        message: { role: "assistant", text: pieces.join(""), calls },
        stop: turn.stop ?? "complete",
        reason: turn.reason,
        usage: addUsage(NO_USAGE, turn.usage),
      };
    },
  };
}

/** A misspelt key would otherwise make an empty turn or call, and a test that passes for the wrong reason. */
function checkTurn(turn: ScriptedTurn, index: number): ScriptedTurn {
  const where = `Turn ${index + 1} of the script`;
  checkKeys(turn, where, ["text", "reasoning", "calls", "stop", "reason", "usage", "error"]);
  const { calls = [] } = turn;
  if (!Array.isArray(calls)) throw new TypeError(`${where} must have its calls in an array.`);
  for (const call of calls)
    checkKeys(call, `A call in turn ${index + 1} of the script`, ["name", "args", "id"]);
  return turn;
}

function checkKeys(value: unknown, what: string, known: readonly string[]): void {
  const keys = known.join(", ");
  if (!isObject(value)) throw new TypeError(`${what} must be an object, with any of: ${keys}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TypeError(`${what} has the unknown key "${unknown}". Use: ${keys}.`);
}
