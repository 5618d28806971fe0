import { HTTPParser } from "http-parser-js";
import { LLMError } from "../../call/llm-error.js";

const MAX_RESPONSE_MIB = 64;

// As Node reads headers. The default, ASCII, would turn "ë" into "k".
HTTPParser.encoding = "latin1";

/** The route's whole response. */
export interface Reply {
  readonly status: number;
  /** By lower-case name. Of a repeated one, the first. */
  readonly headers: ReadonlyMap<string, string>;
  readonly body: Buffer;
}

/** Makes a `Reply` of the bytes that a server writes. */
export class ReplyReader {
  readonly reply: Promise<Reply>;
  readonly #parser = new HTTPParser(HTTPParser.RESPONSE);
  #reject!: (error: Error) => void;
  #isComplete = false;
  #bytes = 0;

  constructor(verb: string) {
    this.reply = new Promise((resolve, reject) => {
      this.#reject = reject;
      const chunks: Buffer[] = [];
      const headers = new Map<string, string>();
      let status = 0;
      this.#parser[HTTPParser.kOnHeadersComplete] = ({ statusCode, headers: pairs }) => {
        status = statusCode;
        headers.clear();
        for (let at = 0; at < pairs.length; at += 2) {
          const [name = "", value = ""] = pairs.slice(at, at + 2);
          if (!headers.has(name.toLowerCase())) headers.set(name.toLowerCase(), value);
        }
        // 1 says that no body follows.
        return verb === "HEAD" ? 1 : 0;
      };
      // A copy, since the route may use its buffer again.
      this.#parser[HTTPParser.kOnBody] = (chunk) => void chunks.push(Buffer.from(chunk));
      this.#parser[HTTPParser.kOnMessageComplete] = () => {
        this.#isComplete = status >= 200;
        if (this.#isComplete) resolve({ status, headers, body: Buffer.concat(chunks) });
      };
    });
  }

  /** Gives false if the response has failed, and no more of it is wanted. */
  read(chunk: Buffer): boolean {
    if (this.#isComplete) return true;
    const outcome =
      (this.#bytes += chunk.length) > MAX_RESPONSE_MIB * 2 ** 20
        ? new LLMError(`The tool ran, but its response is larger than ${MAX_RESPONSE_MIB} MiB.`)
        : this.#parser.execute(chunk);
    // After a whole response in one large write, the parser reports a head that is too long.
    if (typeof outcome === "number" || this.#isComplete) return true;
    this.#reject(outcome);
    return false;
  }

  /** Takes note that the connection has closed. */
  end(): void {
    this.#parser.finish();
    if (!this.#isComplete) this.#reject(new Error("The connection closed before the route had answered."));
  }
}
