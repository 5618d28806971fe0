// Runs commands as a user's shell would, with nothing of the checkout in reach.
import { spawn } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const CHECKOUT = join(import.meta.dirname, "../..");
/** How long to wait for a watcher. It is generous, for a loaded machine. */
const PATIENCE_MS = 180_000;

/** The `node_modules/.bin` of a folder and of those above it, which is where `npx` looks. */
function binsOf(folder) {
  return [join(folder, "node_modules/.bin"), ...(dirname(folder) === folder ? [] : binsOf(dirname(folder)))];
}

function environmentOf(folder, first) {
  // `npm run` and jest leave settings that would steer the npm and jest under test.
  const own = /^(npm_(package|lifecycle|config_local_prefix)|JEST_|NODE_(ENV|PATH)$|INIT_CWD$|FORCE_COLOR$)/;
  const inherited = Object.entries(process.env).filter(([name]) => !own.test(name));
  const system = process.env.PATH.split(delimiter).filter((path) => !path.endsWith("node_modules/.bin"));
  const PATH = [...first, ...binsOf(folder), dirname(process.execPath), ...system].join(delimiter);
  return {
    ...Object.fromEntries(inherited),
    PATH,
    NO_COLOR: "1",
    DO_NOT_TRACK: "1",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  };
}

/** Runs the lines of a script until one fails. `path` holds folders that come first on PATH. */
export function attempt(folder, script, { path = [] } = {}) {
  // Without npx, a missing command is an error and never a download.
  const lines = script.replace(/^npx /gm, "");
  const env = environmentOf(folder, path);
  const child = spawn("sh", ["-ec", lines], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
}

/** Like `attempt`, but rejects on failure and resolves to the standard output. */
export async function run(folder, script, options) {
  const { status, stdout, stderr } = await attempt(folder, script, options);
  if (status !== 0)
    throw new Error(`Exit status ${status} in ${folder} from:\n${script}\n\n${stdout}${stderr}`);
  return stdout;
}

/** Like `run`, for a script whose last line of output is JSON. */
export async function report(folder, script, options) {
  return JSON.parse((await run(folder, script, options)).trimEnd().split("\n").at(-1));
}

/**
 * Runs `work` while a script that does not end, such as a watcher, runs in its own process group.
 * `work` gets `until(check)`, which polls until `check` gives a truthy value, and `output()`.
 */
export async function whileRunning(folder, script, work, { path = [] } = {}) {
  const env = environmentOf(folder, path);
  const child = spawn("sh", ["-ec", script.replace(/^npx /gm, "")], { cwd: folder, env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  async function until(check) {
    const deadline = Date.now() + PATIENCE_MS;
    while (child.exitCode === null && Date.now() < deadline) {
      const value = await check();
      if (value) return value;
      await sleep(250);
    }
    throw new Error(`In ${folder}, this never became true: ${check}\n\n${output}`);
  }
  try {
    return await work({ until, output: () => output });
  } finally {
    if (child.exitCode === null) process.kill(-child.pid, "SIGKILL");
  }
}
