import { checkDuration, type CloseOptions, type ShutdownOptions } from "./options.js";

const DEFAULT_GRACE_MS = 10_000;

interface OpenServer {
  hasSeenSigterm: boolean;
  close(): Promise<void>;
}

// The servers share one listener, so that any other listener is known to be the program's.
const servers = /* @__PURE__ */ new Set<OpenServer>();

function onSigterm(): void {
  for (const server of servers) server.hasSeenSigterm = true;
  // A program that handles the signal decides when to close and exit.
  if (process.listeners("SIGTERM").some((listener) => listener !== onSigterm)) {
    return void process.off("SIGTERM", onSigterm);
  }
  void Promise.allSettled([...servers].map((server) => server.close())).then(() => {
    process.off("SIGTERM", onSigterm);
    process.kill(process.pid, "SIGTERM");
    // The first process of a container ignores a signal that it has no handler for.
    if (process.pid === 1) process.exit(143);
  });
}

/** The checked `shutdownGraceMs` option. */
export function shutdownGrace({ shutdownGraceMs = DEFAULT_GRACE_MS }: ShutdownOptions): number {
  return checkDuration("shutdownGraceMs", shutdownGraceMs);
}

/**
 * Returns a server's `close`, which gives running calls `sigtermGraceMs` once the process has received SIGTERM. If
 * the program does not handle that signal, the server is closed on it, and the signal then ends the process.
 */
export function closeOnSigterm(
  sigtermGraceMs: number,
  stop: (graceMs: number) => Promise<void>,
): (options?: CloseOptions) => Promise<void> {
  async function close(options?: CloseOptions): Promise<void> {
    await stop(checkDuration("graceMs", options?.graceMs ?? (server.hasSeenSigterm ? sigtermGraceMs : 0)));
    servers.delete(server);
    if (servers.size === 0) process.off("SIGTERM", onSigterm);
  }
  const server: OpenServer = { hasSeenSigterm: false, close };
  servers.add(server);
  // First in line, because a `once` listener that has already run can no longer be seen.
  process.off("SIGTERM", onSigterm).prependListener("SIGTERM", onSigterm);
  return close;
}
