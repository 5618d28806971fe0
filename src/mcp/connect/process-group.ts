import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from "node:child_process";

/** A program to start. */
export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string | undefined;
}

/** Waits for the end of its input, which comes when this process ends in any way, and then ends the group `$1`. */
const WATCHDOG = 'read -r line; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

/**
 * A program and all that it starts, such as the server behind `npx`. A separate process group does not get the
 * terminal's Ctrl-C, so a watchdog shell ends it if this process exits without closing it.
 */
export class ProcessGroup {
  readonly leader: ChildProcessWithoutNullStreams;
  readonly #watchdog: ChildProcess | undefined;

  constructor({ command, args, env, cwd }: Program) {
    this.leader = spawn(command, args, { env, cwd, detached: true });
    if (this.leader.pid === undefined) return;
    this.#watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "toolcrib-watchdog", String(this.leader.pid)], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // Where there is no shell, a server that outlives us still sees the end of its input.
    this.#watchdog.on("error", () => {});
  }

  /** Signals every process of the group. Tells whether there was any. */
  signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return this.leader.pid !== undefined && process.kill(-this.leader.pid, signal);
    } catch {
      return false;
    }
  }

  /** Kills what is left of the group, and the watchdog. */
  async kill(): Promise<void> {
    this.signal("SIGKILL");
    const watchdog = this.#watchdog;
    if (watchdog?.pid !== undefined && watchdog.kill("SIGKILL")) {
      await new Promise((resolve) => watchdog.once("exit", resolve));
    }
  }
}
