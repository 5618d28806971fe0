/** What an entry costs besides its text, so that many small results are bounded too. */
const ENTRY_CHARS = 200;

/** A result's text, as far as it is kept. */
export interface StoredResult {
  readonly text: string;
  /** Whether the result was longer than this. */
  readonly isCut: boolean;
}

interface Entry extends StoredResult {
  readonly caller: string;
  readonly size: number;
  readonly expiresAt: number;
}

/** Keeps texts in memory, within a total size and for a limited time. The oldest go first. */
export class ResultStore {
  readonly #entries = new Map<string, Entry>();
  #size = 0;

  constructor(
    private readonly maxChars: number,
    private readonly expiresInMs: number,
  ) {}

  /** Stores a text, and gives its handle, which cannot be guessed. */
  add(caller: string, { text, isCut }: StoredResult): string {
    const handle = crypto.randomUUID().replaceAll("-", "");
    const size = text.length + caller.length + ENTRY_CHARS;
    this.#makeRoom(size);
    // A copy, because a slice keeps the whole string that it was cut from in memory.
    const entry = {
      caller,
      text: structuredClone(text),
      isCut,
      size,
      expiresAt: Date.now() + this.expiresInMs,
    };
    this.#entries.set(handle, entry);
    this.#size += size;
    return handle;
  }

  /** The text of a handle, if it is still kept and belongs to this caller. */
  get(caller: string, handle: string): StoredResult | undefined {
    this.#makeRoom(0);
    const entry = this.#entries.get(handle);
    return entry?.caller === caller ? entry : undefined;
  }

  #makeRoom(needed: number): void {
    for (const [handle, { size, expiresAt }] of this.#entries) {
      const fits = needed === 0 || this.#size + needed <= this.maxChars;
      if (fits && expiresAt > Date.now()) return;
      this.#entries.delete(handle);
      this.#size -= size;
    }
  }
}
