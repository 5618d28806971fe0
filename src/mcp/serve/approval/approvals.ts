import type * as Sdk from "@modelcontextprotocol/server";
import { callerKeyOf } from "../../../call/caller-key.js";
import { claimApproval } from "../../../call/claim.js";
import type { PendingApproval } from "../../../call/tool-error.js";
import { checkOptionKeys } from "../../../json/option-keys.js";
import type { Caller } from "../caller.js";
import { checkDuration, type AskUserOptions, type ServeOptions } from "../options.js";
import { LegacyQuestions } from "./legacy-questions.js";

const DEFAULT_EXPIRY_MS = 600_000;
const MIN_SECRET_BYTES = 32;

/** What the client holds, signed, between a question and its answer. The client can read it. */
export interface Question {
  readonly id: string;
  /** A hash of the tool's name and the arguments, as the client sent them. */
  readonly request: string;
  readonly pending: PendingApproval;
}

/** The JSON form of `data`, or `data` itself if it has none. */
function visibleData(data: unknown): unknown {
  try {
    return JSON.stringify(data);
  } catch {
    return data;
  }
}

/** Signs and verifies the questions of one endpoint, and lets each approval be used once. */
export class Approvals {
  readonly expiresInMs: number;
  /** Present if the answer of a legacy HTTP client is sure to reach this process. */
  readonly legacy: LegacyQuestions | undefined;
  readonly #sdk: typeof Sdk;
  readonly #options: AskUserOptions;
  readonly #key: string | Uint8Array;

  constructor(sdk: typeof Sdk, options: AskUserOptions) {
    checkOptionKeys(options, ["secret", "expiresInMs", "callerId", "claim", "stickySessions"], "askUser");
    const { secret, expiresInMs = DEFAULT_EXPIRY_MS, stickySessions } = options;
    // An unset environment variable must not silently give each instance a key of its own.
    if ("secret" in options && !(secret && secret.length >= MIN_SECRET_BYTES)) {
      throw new TypeError(
        `askUser.secret must have at least ${MIN_SECRET_BYTES} bytes. Make one with: openssl rand -base64 32`,
      );
    }
    for (const name of ["callerId", "claim"] as const) {
      if (options[name] !== undefined && typeof options[name] !== "function")
        throw new TypeError(`askUser.${name} must be a function.`);
    }
    if (secret && !options.claim) {
      throw new TypeError(
        "askUser.secret lets every instance take an answer, so each could run the call once. Set askUser.claim to " +
          "a function that records an id in a store that they share. For one process, leave out the secret.",
      );
    }
    this.#sdk = sdk;
    this.#options = options;
    this.#key = secret ?? crypto.getRandomValues(new Uint8Array(MIN_SECRET_BYTES));
    this.expiresInMs = Math.max(checkDuration("askUser.expiresInMs", expiresInMs), 1);
    this.legacy = !secret || stickySessions ? new LegacyQuestions(this.expiresInMs) : undefined;
  }

  /** Text that is the same for all requests of one caller, and differs between callers. Throws if there is none. */
  callerId({ data, credentials, isDataShared }: Omit<Caller, "box">): string {
    const settings = { callerId: this.#options.callerId, owner: "askUser" };
    if (settings.callerId) return callerKeyOf(data, settings);
    // Where the request has credentials, those tell apart the users whose entities look the same.
    const visible = isDataShared ? null : credentials === undefined ? data : visibleData(data);
    return callerKeyOf([credentials, visible], settings);
  }

  /** The options that make an SDK server refuse state that is forged, expired or another caller's. */
  serverOptions(caller: Omit<Caller, "box">): Sdk.ServerOptions {
    return {
      requestState: { verify: (state, context) => this.#codec(caller).verify(state, context) },
      inputRequired: { roundTimeoutMs: this.expiresInMs },
    };
  }

  sign(question: Question, caller: Omit<Caller, "box">, context: Sdk.ServerContext): Promise<string> {
    return this.#codec(caller).mint(question, context);
  }

  /** Marks an approval as used. Returns false if it was used before. */
  claim(id: string): Promise<boolean> {
    return claimApproval(id, this.#options.claim);
  }

  #codec(caller: Omit<Caller, "box">): Sdk.RequestStateCodec<Question> {
    const ttlSeconds = Math.ceil(this.expiresInMs / 1000);
    return this.#sdk.createRequestStateCodec({
      key: this.#key,
      ttlSeconds,
      bind: () => this.callerId(caller),
    });
  }
}

/** The approvals for the `askUser` option, if it is set. Throws a `TypeError` for a wrong setting. */
export function createApprovals(sdk: typeof Sdk, askUser: ServeOptions["askUser"]): Approvals | undefined {
  if (askUser === undefined || askUser === false) return undefined;
  if (askUser === true) return new Approvals(sdk, {});
  if (typeof askUser === "object" && askUser !== null) return new Approvals(sdk, askUser);
  throw new TypeError("`askUser` must be true, or an object such as { secret }.");
}
