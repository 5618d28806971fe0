import type { compile } from "./compile.js";
import type * as Parts from "./lazy-parts.js";
import { parsePlain } from "./plain-json.js";
import type { Reader } from "./reader.js";
import { DEFAULT_MAX_DEPTH, LONG_TEXT, NO_REPAIRS, type Accepted, type ReaderSource } from "./reading.js";

let parts: typeof Parts | undefined;
let compiler: typeof compile | undefined;
let failure: unknown;
let loading: Promise<void> | undefined;

function load(withCompiler: boolean): Promise<void> {
  // One import at a time: jest's ESM loader fails when two at once share a module.
  const own = Promise.resolve(loading)
    .then(async () => {
      parts ??= await import("./lazy-parts.js");
      if (withCompiler) compiler ??= (await import("./compile.js")).compile;
    })
    .catch((error: unknown) => void (failure = error))
    .finally(() => void (loading = loading === own ? undefined : loading));
  return (loading = own);
}

/** The lazily loaded code, or nothing if it cannot be loaded. */
export async function loadParts(): Promise<typeof Parts | undefined> {
  if (!parts) await load(false);
  return parts;
}

/**
 * A reader that is made on first use. Many calls need neither repair, feedback, defaults, conversions nor
 * ajv's compiler, so a bundle with code splitting fetches those only when one does.
 */
export class LazyReader {
  #reader: Reader | undefined;
  #isPlain: boolean | undefined;

  constructor(readonly source: ReaderSource) {}

  /** The load that is under way. Calls wait for it in turn, so that a later one cannot overtake. It never rejects. */
  static get loading(): Promise<void> | undefined {
    return loading;
  }

  /** Whether `open` can be called without `load`. */
  get isLoaded(): boolean {
    return parts !== undefined && (compiler ?? this.source.validate) !== undefined;
  }

  /** Accepts short, valid JSON text for a schema that has nothing to fill or convert, and is silent on all else. */
  readPlain(text: unknown): Accepted | undefined {
    const { validate, conversions, parameters } = this.source;
    if (!validate || typeof text !== "string" || text.length >= LONG_TEXT) return undefined;
    this.#isPlain ??=
      Object.keys(conversions ?? {}).length === 0 && !JSON.stringify(parameters).includes('"default"');
    const value = this.#isPlain ? parsePlain(text, DEFAULT_MAX_DEPTH) : undefined;
    return value !== undefined && validate(value)
      ? { ok: true, json: value, value, repairs: NO_REPAIRS }
      : undefined;
  }

  /** It never rejects: `open` throws what went wrong. */
  load(): Promise<void> {
    return load(!this.source.validate);
  }

  /** Throws if the schema is broken. */
  open(): Reader {
    if (this.#reader) return this.#reader;
    if (!parts || !this.isLoaded) throw failure;
    return (this.#reader = new parts.Reader(this.source, compiler));
  }

  /** Loads, then opens. */
  async ready(): Promise<Reader> {
    if (!this.isLoaded) await this.load();
    return this.open();
  }
}
