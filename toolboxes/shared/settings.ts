/** The longest delay that a timer can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Checks a constructor's options. No message shows a value, because values may be secret. */
export class Settings<Options extends object> {
  readonly #owner: string;
  readonly #options: Options;

  constructor(owner: string, options: Options | undefined, known: readonly (keyof Options & string)[]) {
    const list = known.join(", ");
    if (typeof options !== "object" || options === null) {
      throw new TypeError(`${owner} takes an object of settings: ${list}.`);
    }
    const unknown = Object.keys(options).find((name) => !known.some((other) => other === name));
    if (unknown) throw new TypeError(`${owner}: \`${unknown}\` is not a setting. The settings are ${list}.`);
    this.#owner = owner;
    this.#options = options;
  }

  /** Throws the error for a bad setting. */
  refuse(name: keyof Options & string, problem: string): never {
    throw new TypeError(`${this.#owner}: \`${name}\` ${problem}`);
  }

  /** Text that is not blank, trimmed. `wanted` ends the sentence "It must be ...". */
  text(name: keyof Options & string, wanted: string, fallback?: string): string {
    const value = this.#options[name] ?? fallback;
    if (typeof value === "string" && value.trim()) return value.trim();
    return this.refuse(name, `${value ? "is not valid" : "is missing"}. It must be ${wanted}.`);
  }

  /** Text that is safe in an HTTP header. */
  header(name: keyof Options & string, wanted: string, fallback?: string): string {
    const value = this.text(name, wanted, fallback);
    if (/[^ -~]/.test(value)) this.refuse(name, "goes into an HTTP header, so it must be printable ASCII.");
    return value;
  }

  /** The URL of `path` on the server that the setting names. A path and a query of its own are kept. */
  endpoint(name: keyof Options & string, wanted: string, path: string, fallback?: string): URL {
    const text = this.text(name, wanted, fallback);
    if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
      this.refuse(name, "must be an http or https URL.");
    const url = new URL(text);
    if (url.username || url.password) this.refuse(name, "must not hold a user name or password.");
    const prefix = url.pathname.replace(/\/+$/, "");
    url.pathname = prefix.endsWith(path) ? prefix : prefix + path;
    return url;
  }

  /** A whole number from `minimum` up. */
  integer(name: keyof Options & string, fallback: number, minimum = 1): number {
    const value = this.#options[name] ?? fallback;
    if (typeof value === "number" && Number.isInteger(value) && value >= minimum && value <= MAX_TIMER_MS)
      return value;
    return this.refuse(name, `must be a whole number from ${minimum} to ${MAX_TIMER_MS}.`);
  }

  /** A function, if one is set. */
  callback<Name extends keyof Options & string>(name: Name): Options[Name] {
    const value = this.#options[name];
    if (value !== undefined && typeof value !== "function") this.refuse(name, "must be a function.");
    return value;
  }
}
