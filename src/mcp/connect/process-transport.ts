import type * as Sdk from "@modelcontextprotocol/client";
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { waitAtMost } from "../wait.js";
import { ProcessGroup, type Program } from "./process-group.js";

/** How long a server gets to exit after its input ends, and again after SIGTERM. */
const GRACE_MS = 1000;

/**
 * A transport to a child process. The SDK's transport signals only a launcher such as `npx` and not the server,
 * misses an exit while another process holds the pipes, and does not expose the exit status.
 */
export class ProcessTransport implements Sdk.Transport {
  onmessage: Sdk.Transport["onmessage"];
  onerror: Sdk.Transport["onerror"];
  onclose: Sdk.Transport["onclose"];
  /** Why the process is gone, if we did not end it. */
  exitReason: string | undefined;
  /** The SDK recognises a stdio transport by this property and `pid`. */
  readonly stderr = new PassThrough();

  readonly #program: Program;
  readonly #buffer: Sdk.ReadBuffer;
  #group: ProcessGroup | undefined;
  #pipesClosed: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(program: Program, buffer: Sdk.ReadBuffer) {
    this.#program = program;
    this.#buffer = buffer;
  }

  get pid(): number | undefined {
    return this.#group?.leader.pid;
  }

  async start(): Promise<void> {
    if (this.#closing) throw new Error("The connection is closed");
    this.#group = new ProcessGroup(this.#program);
    const child = this.#group.leader;
    const spawned = once(child, "spawn");
    if (child.pid === undefined) return void (await spawned);
    this.#pipesClosed = new Promise((resolve) => child.once("close", resolve));
    const exited = new Promise<void>((resolve) =>
      child.once("exit", (status, signal) => {
        this.#onExit(signal ? `was ended by ${signal}` : `exited with status ${status}`);
        resolve();
      }),
    );
    // A pipe breaks when the process dies, and its exit says more about that.
    for (const source of [child, child.stdin, child.stdout, child.stderr]) source.on("error", () => {});
    child.stdout.once("end", () => {
      void waitAtMost(GRACE_MS, exited).then(() => this.#onExit("closed its standard output"));
    });
    child.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    child.stderr.pipe(this.stderr);
    await spawned;
  }

  async send(message: Sdk.JSONRPCMessage): Promise<void> {
    // A message to a process that is exiting is dropped. `onclose` then fails its request, when the reason is known.
    if (this.#group?.leader.stdin.writable) this.#group.leader.stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#stop().then(() => this.onclose?.()));
  }

  #read(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.#onExit("sent a message that is too large");
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (message === null) return;
        this.onmessage?.(message);
      } catch (error) {
        // Such as a line of JSON that the server logged to the wrong stream.
        this.onerror?.(error as Error);
      }
    }
  }

  #onExit(exitReason: string): void {
    if (this.#closing) return;
    this.exitReason = exitReason;
    void this.close();
  }

  async #stop(): Promise<void> {
    const group = this.#group;
    if (group?.leader.pid === undefined) return;
    const child = group.leader;
    child.stdin.end();
    if (this.exitReason === undefined) await waitAtMost(GRACE_MS, this.#pipesClosed);
    group.signal("SIGTERM");
    await waitAtMost(GRACE_MS, this.#pipesClosed);
    await group.kill();
    await waitAtMost(GRACE_MS, this.#pipesClosed);
    // No event tells when processes that are not our own children have gone.
    for (let tries = 0; tries < 20 && group.signal(0); tries++) await sleep(10);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }
}
