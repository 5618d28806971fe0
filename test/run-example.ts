import { expect } from "@jest/globals";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

// Only what Node needs, so that no key or server address of the developer's sends an example online.
const offline = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(PATH|HOME|TMPDIR|TEMP|TMP|SYSTEMROOT)$/i.test(name)),
);

export function node(args, env = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: root, env: { ...offline, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

export const runExample = (folder, name, env?) =>
  node(
    ["node_modules/tsx/dist/cli.mjs", "--tsconfig", `${folder}/tsconfig.json`, `${folder}/${name}/main.ts`],
    env,
  );
export const succeeded = { status: 0, output: expect.any(String) };
