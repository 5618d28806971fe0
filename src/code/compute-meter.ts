// Node 20 cannot tell one thread's CPU time, and time on the clock grows with the machine's load. So the process's CPU
// time is shared out among its threads by how long each was busy.
import { performance, type EventLoopUtilization } from "node:perf_hooks";
import type { Worker } from "node:worker_threads";

const SAMPLE_MS = 25;

/** Gives how much `read` has grown since it was last asked. */
function growthOf(read: () => number): () => number {
  let last = read();
  return () => Math.max(0, -last + (last = read()));
}

function busyMsOf(thread: { eventLoopUtilization(): EventLoopUtilization }): () => number {
  return growthOf(() => thread.eventLoopUtilization().active);
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Counts the CPU time of one sandbox's thread. */
export class ComputeMeter {
  static readonly #running = new Set<ComputeMeter>();
  static #timer: NodeJS.Timeout | undefined;

  readonly #overtime = new AbortController();
  /** Fires when the limit is used up. */
  readonly signal: AbortSignal = this.#overtime.signal;
  readonly #busyMs: () => number;
  #leftMs = Infinity;

  constructor(worker: Worker) {
    this.#busyMs = busyMsOf(worker.performance);
    if (ComputeMeter.#running.size === 0) ComputeMeter.#startSampling();
    ComputeMeter.#running.add(this);
  }

  /** Allows this much from now on. The thread's start-up is not the code's doing. */
  limitTo(ms: number): void {
    this.#busyMs();
    this.#leftMs = ms;
  }

  stop(): void {
    ComputeMeter.#running.delete(this);
    if (ComputeMeter.#running.size === 0) clearInterval(ComputeMeter.#timer);
  }

  static #startSampling(): void {
    const [usedMs, hostBusyMs] = [growthOf(cpuMs), busyMsOf(performance)];
    ComputeMeter.#timer = setInterval(() => {
      const samples = [...ComputeMeter.#running].map((meter) => ({ meter, ms: meter.#busyMs() }));
      const allBusyMs = samples.reduce((sum, { ms }) => sum + ms, hostBusyMs());
      const share = Math.min(1, usedMs() / (allBusyMs || 1));
      for (const { meter, ms } of samples) if ((meter.#leftMs -= ms * share) < 0) meter.#overtime.abort();
    }, SAMPLE_MS);
  }
}
