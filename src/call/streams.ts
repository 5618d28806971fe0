// The kinds of value that deliver their content over time. They are recognised by shape, which holds across realms.

/** Gets each item, and returns false to stop the source. */
type Sink = (item: unknown) => boolean;

interface Observable {
  subscribe(observer: { next(item: unknown): void; error(cause: unknown): void; complete(): void }): {
    unsubscribe(): void;
  };
}

/** The name of a value's built-in class. Unlike `instanceof`, it holds for values of another realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** The kind of stream that a value is, or nothing for ordinary data. */
export function streamKindOf(
  value: unknown,
): "stream" | "iterable" | "observable" | "response" | "blob" | "file" | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const members = value as Record<string | symbol, unknown>;
  if (typeof members.getReader === "function") return "stream";
  if (typeof members[Symbol.asyncIterator] === "function")
    return typeof members.pipe === "function" ? "stream" : isPage(members) ? undefined : "iterable";
  if (typeof members.subscribe === "function")
    return "@@observable" in value || Reflect.get(Symbol, "observable") in value ? "observable" : undefined;
  // NestJS's `StreamableFile`.
  if (typeof members.getStream === "function") return "getHeaders" in value ? "file" : undefined;
  if (typeof members.arrayBuffer !== "function") return undefined;
  return "headers" in value && "status" in value ? "response" : "stream" in value ? "blob" : undefined;
}

/** One page of an SDK's list. It holds its data, and iterating over it would fetch every further page. */
function isPage(members: Record<string, unknown>): boolean {
  return "hasNextPage" in members || "toJSON" in members || Array.isArray(members.data);
}

/** Passes a source's items to `sink` until either ends or `signal` fires. Gives a generator's return value. */
export async function consume(source: object, signal: AbortSignal, sink: Sink): Promise<unknown> {
  if (streamKindOf(source) === "observable") return consumeObservable(source as Observable, signal, sink);
  const iterator = iteratorOf(source);
  // Not awaited: a generator ends only when its current step does.
  const stop = (): void => void Promise.resolve(iterator.return?.()).catch(() => {});
  signal.addEventListener("abort", stop);
  try {
    while (!signal.aborted) {
      const step = await iterator.next();
      if (step.done) return step.value;
      if (!sink(step.value)) break;
    }
    return undefined;
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
}

/** A stream's own iterator cannot be stopped while it waits for a chunk, so the stream itself is cancelled. */
function iteratorOf(source: object): { next(): Promise<IteratorResult<unknown>>; return?(): unknown } {
  if ("getReader" in source) {
    const reader = (source as ReadableStream<unknown>).getReader();
    return { next: () => reader.read() as Promise<IteratorResult<unknown>>, return: () => reader.cancel() };
  }
  const iterator = (source as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  const { destroy } = source as { destroy?: () => void };
  if (!("pipe" in source) || typeof destroy !== "function") return iterator;
  return { next: () => iterator.next(), return: () => destroy.call(source) };
}

async function consumeObservable(source: Observable, signal: AbortSignal, sink: Sink): Promise<undefined> {
  let subscription: ReturnType<Observable["subscribe"]> | undefined;
  await new Promise<void>((resolve, reject) => {
    if (signal.aborted) return resolve();
    signal.addEventListener("abort", () => resolve());
    let wantsMore = true;
    const next = (item: unknown): void => {
      try {
        if (!(wantsMore &&= sink(item))) resolve();
      } catch (error) {
        reject(error);
      }
    };
    subscription = source.subscribe({ next, error: reject, complete: resolve });
  }).finally(() => subscription?.unsubscribe());
  return undefined;
}
