import { expect } from "@jest/globals";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

// Only what Node needs, so that no key or server address of the developer's sends an example online.
const offline = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|TEMP|TMP|SYSTEMROOT|NODE_OPTIONS|CODE_CACHE)$/i.test(name),
  ),
);

export function node(args, env = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: root, env: { ...offline, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

/** Runs an example with tsx, on the built package. */
export const runExample = (folder, name, env = {}) =>
  node(["--import", "tsx", `${folder}/${name}/main.ts`], {
    TSX_TSCONFIG_PATH: "test/harness/tsconfig.json",
    ...env,
  });
export const succeeded = { status: 0, output: expect.any(String) };
