import { expect } from "@jest/globals";
import { build } from "esbuild";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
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

/** Runs an example on the built package. Plain JavaScript starts in half the time that tsx takes. */
export async function runExample(folder, name) {
  const main = `${folder}/${name}/main.ts`;
  const tsconfig = "test/harness/tsconfig.json";
  // The example starts that file with its own loader.
  if (existsSync(join(root, folder, name, "server.ts")))
    return node(["--import", "tsx", main], { TSX_TSCONFIG_PATH: tsconfig });

  const outdir = mkdtempSync(join(root, "build/example-"));
  try {
    const options = { bundle: true, packages: "external", format: "esm", target: "es2022" } as const;
    await build({ ...options, absWorkingDir: root, entryPoints: [main], tsconfig, outdir });
    return await node([join(outdir, "main.js")]);
  } finally {
    rmSync(outdir, { recursive: true });
  }
}

export const succeeded = { status: 0, output: expect.any(String) };
