import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";

/** A program to start. */
export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string | undefined;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The process groups that are running, each by the id of its leader. */
const groups = /* @__PURE__ */ new Set<number>();

/** Signals every process of a group. Tells whether there was any. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

function killAll(): void {
  for (const leader of groups) signalGroup(leader, "SIGKILL");
}

// A group of its own does not get the terminal's Ctrl-C, and a process that a signal ends emits no "exit".
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 0) {
    // The program handles the signal itself, and may go on using its servers.
    setImmediate(updateListeners);
    return;
  }
  killAll();
  process.kill(process.pid, signal);
}

function updateListeners(): void {
  process.off("exit", killAll);
  for (const signal of SIGNALS) process.off(signal, onSignal);
  if (groups.size === 0) return;
  process.on("exit", killAll);
  // First and only once, so that other listeners, which may count each other too, never see this one.
  for (const signal of SIGNALS) process.prependOnceListener(signal, onSignal);
}

/**
 * Starts a program as the leader of a process group, so that the server behind a launcher such as `npx` can be
 * ended with it. The group is killed when this process ends, unless `killGroup` came first.
 */
export function startGroup({ command, args, env, cwd }: Program): ChildProcessWithoutNullStreams {
  const child = spawn(command, args, { env, cwd, detached: true });
  if (child.pid !== undefined) groups.add(child.pid);
  updateListeners();
  return child;
}

/** Kills what is left of a group. */
export function killGroup(leader: number): void {
  if (groups.delete(leader)) signalGroup(leader, "SIGKILL");
  updateListeners();
}
