// Reading from, and closing, the kinds of value that deliver their content over time.
import { streamKindOf } from "../output/stream-kind.js";

/** Gets each item, and returns false to stop the source. */
type Sink = (item: unknown) => boolean;

type Teardown = (() => void) | { unsubscribe(): void } | undefined;

interface Observable {
  subscribe(observer: object): Teardown;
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

/** Closes a returned value that nobody will read, if it is a stream. */
export function discard(value: unknown): void {
  const kind = streamKindOf(value);
  if (kind === "response") discard((value as Response).body);
  if (kind === "file") discard((value as { getStream(): unknown }).getStream());
  if (kind === "stream" || kind === "iterable")
    consume(value as object, AbortSignal.abort(), () => false).catch(() => {});
}

/** A stream's own iterator cannot be stopped while it waits for a chunk, so the stream itself is cancelled. */
function iteratorOf(source: object): { next(): Promise<IteratorResult<unknown>>; return?(): unknown } {
  if ("getReader" in source) {
    const reader = (source as ReadableStream<unknown>).getReader();
    return { next: () => reader.read() as Promise<IteratorResult<unknown>>, return: () => reader.cancel() };
  }
  const iterator = (source as AsyncIterable<unknown>)[Symbol.asyncIterator]();
  const { destroy, on } = source as {
    destroy?: () => void;
    on?: (event: string, listener: () => void) => void;
  };
  if (!("pipe" in source) || typeof destroy !== "function") return iterator;
  // The iterator listens only from its first step on, and an error without a listener ends the process.
  on?.call(source, "error", () => {});
  return { next: () => iterator.next(), return: () => destroy.call(source) };
}

async function consumeObservable(source: Observable, signal: AbortSignal, sink: Sink): Promise<undefined> {
  const teardowns = new Set<Teardown>();
  const end = (teardown: Teardown): void =>
    typeof teardown === "function" ? teardown() : teardown?.unsubscribe();
  await new Promise<void>((resolve, reject) => {
    // It is a subscription too, so RxJS subscribes it as it is. Only then can it stop a synchronous source.
    const subscriber = {
      closed: false,
      add: (teardown: Teardown): void => (subscriber.closed ? end(teardown) : void teardowns.add(teardown)),
      remove: (teardown: Teardown): void => void teardowns.delete(teardown),
      unsubscribe(): void {
        if (subscriber.closed) return;
        subscriber.closed = true;
        resolve();
        teardowns.forEach(end);
      },
      next(item: unknown): void {
        try {
          if (!subscriber.closed && !sink(item)) subscriber.unsubscribe();
        } catch (error) {
          subscriber.error(error);
        }
      },
      error(cause: unknown): void {
        reject(cause);
        subscriber.unsubscribe();
      },
      complete: (): void => subscriber.unsubscribe(),
    };
    if (signal.aborted) return resolve();
    signal.addEventListener("abort", subscriber.unsubscribe);
    subscriber.add(source.subscribe(subscriber));
  });
  return undefined;
}
