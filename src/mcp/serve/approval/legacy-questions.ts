// A legacy client declares its capabilities once, in `initialize`, and sends an answer in an HTTP request of its own.
// The SDK links those only through sessions. Here the session id itself says that the client can ask its user.
import type { ElicitRequestFormParams, Server, ServerContext } from "@modelcontextprotocol/server";
import { isObject } from "../../../json/json.js";
import { waitAtMost } from "../../wait.js";

const SESSION_HEADER = "mcp-session-id";
/** The start of the session id of a client that can ask its user. */
export const ASKING_PREFIX = "elicitation-";
const QUESTION_PREFIX = "approval-";

interface Waiting {
  readonly callerId: string;
  answer(result: unknown): void;
}

/** Whether a client's capabilities include form elicitation. An empty `elicitation` object means that they do. */
export function supportsForms(capabilities: unknown): boolean {
  const elicitation = isObject(capabilities) && capabilities.elicitation;
  return isObject(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Whether an HTTP body is a client's response to one of our questions. */
export function isAnswer(body: unknown): body is { id: string; result?: unknown } {
  return (
    isObject(body) &&
    !("method" in body) &&
    typeof body.id === "string" &&
    body.id.startsWith(QUESTION_PREFIX)
  );
}

/** The questions that legacy HTTP clients have yet to answer. */
export class LegacyQuestions {
  readonly #waiting = new Map<string, Waiting>();
  readonly #expiresInMs: number;

  constructor(expiresInMs: number) {
    this.#expiresInMs = expiresInMs;
  }

  canAsk({ http }: ServerContext): boolean {
    return http?.req?.headers.get(SESSION_HEADER)?.startsWith(ASKING_PREFIX) === true;
  }

  /** Sends a question on the call's stream. Resolves to the answer, or to nothing on expiry, an abort or an error. */
  async ask(
    { transport }: Server,
    { mcpReq }: ServerContext,
    question: { params: ElicitRequestFormParams; callerId: string; signal: AbortSignal | undefined },
  ): Promise<unknown> {
    const { params, callerId, signal } = question;
    const id = QUESTION_PREFIX + crypto.randomUUID();
    let result: unknown;
    const answered = new Promise((answer) => {
      this.#waiting.set(id, { callerId, answer });
      if (signal?.aborted) answer(undefined);
      signal?.addEventListener("abort", () => answer(undefined));
    }).then((given) => (result = given));
    try {
      await transport?.send(
        { jsonrpc: "2.0", id, method: "elicitation/create", params },
        { relatedRequestId: mcpReq.id },
      );
      await waitAtMost(this.#expiresInMs, answered);
      return result;
    } finally {
      this.#waiting.delete(id);
    }
  }

  /** Hands an answer to the call that waits for it. Returns false if this caller has no such call here. */
  receive({ id, result }: { id: string; result?: unknown }, callerId: string): boolean {
    const waiting = this.#waiting.get(id);
    if (waiting?.callerId !== callerId) return false;
    waiting.answer(result);
    return true;
  }
}
