import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { node, sourcesOf, TOOLCRIB, TSPC } from "../projects.js";
import { interleaved, median, milliseconds, printRatios } from "../report.js";

const ROUNDS = 3;

async function untilWritten(file, words) {
  const deadline = Date.now() + 120_000;
  while (!existsSync(file) || !readFileSync(file, "utf8").includes(words)) {
    if (Date.now() > deadline) throw new Error(`--watch never wrote ${words} to ${file}`);
    await sleep(2);
  }
}

/** The time from saving a changed parameter to the new schema on disk. */
async function watchUpdate(dir) {
  const [source, generated] = ["group0.ts", "group0.tools.ts"].map((file) => join(dir, file));
  const original = readFileSync(source, "utf8");
  rmSync(generated);
  const watcher = spawn(process.execPath, [TOOLCRIB, "generate", "--watch"], { cwd: dir, stdio: "ignore" });
  try {
    await untilWritten(generated, "forecast");
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await sleep(1000);
      const start = performance.now();
      writeFileSync(source, original.replace("unit?:", `unit${round}x?:`));
      await untilWritten(generated, `unit${round}x`);
      times.push(performance.now() - start);
    }
    return median(times);
  } finally {
    watcher.kill();
    await once(watcher, "exit");
  }
}

export async function generate() {
  for (const count of [100, 1000]) {
    let dir;
    const fresh = (name, args) => () => {
      const project = sourcesOf(name, count, "-fresh");
      if (name === "toolcrib") dir = project;
      return milliseconds(() => node(args, project));
    };
    const samplers = {
      "toolcrib generate": fresh("toolcrib", [TOOLCRIB, "generate"]),
      "typia's build": fresh("typia", [TSPC]),
    };
    const full = await interleaved(samplers, ROUNDS);
    printRatios(`Generating ${count} tools from nothing`, full, "ms", "typia's build");
    const times = { "full run": full["toolcrib generate"], "watch update": await watchUpdate(dir) };
    printRatios(`Changing one of ${count} tools`, times, "ms", "full run");
  }
}
