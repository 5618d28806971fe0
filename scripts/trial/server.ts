// Serves the trial's model with llama.cpp.
import { execFileSync, spawn } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { condaProgram } from "../other-node.js";
import { writeGguf } from "./gguf.js";

const LLAMA_CPP = "llama.cpp=9222";
const MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
const TEMPLATE = fileURLToPath(new URL("chat-template.jinja", import.meta.url));

/** Does `work` while the server runs. What it needs is downloaded into `folder` once. */
export async function withServer(folder: string, work: (baseURL: string) => Promise<void>): Promise<void> {
  const bin = process.env.LLAMA_BIN ?? dirname(condaProgram(LLAMA_CPP, "llama-server"));
  const model = join(folder, "model.gguf");
  if (!existsSync(model)) await makeModel(bin, folder, model);

  const port = process.env.LLAMA_ARG_PORT ?? "18431";
  const settings = `--host 127.0.0.1 --port ${port} --parallel 1 --ctx-size 8192 --cache-ram 0 --temp 0 --predict 128`;
  const log = join(folder, `server-${port}.log`);
  const args = ["--model", model, "--jinja", "--chat-template-file", TEMPLATE, ...settings.split(" ")];
  const server = spawn(join(bin, "llama-server"), args, { stdio: ["ignore", "ignore", openSync(log, "w")] });
  try {
    const baseURL = `http://127.0.0.1:${port}/v1`;
    do {
      await setTimeout(1000);
      if (server.exitCode !== null || server.signalCode)
        throw new Error(`llama-server has stopped. See ${log}.`);
    } while (!(await fetch(`${baseURL}/health`).catch(() => undefined))?.ok);
    await work(baseURL);
  } finally {
    server.kill();
  }
}

async function makeModel(bin: string, folder: string, target: string): Promise<void> {
  const scratch = join(folder, "download");
  mkdirSync(scratch, { recursive: true });
  for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) {
    console.log(`Downloading ${MODEL}/${file}`);
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${file}`);
    if (!response.ok || !response.body) throw new Error(`${response.url} answered ${response.status}.`);
    await pipeline(response.body, createWriteStream(join(scratch, file)));
  }
  const [full, quantized] = [join(scratch, "bf16.gguf"), join(scratch, "q8.gguf")];
  await writeGguf(scratch, full);
  execFileSync(join(bin, "llama-quantize"), [full, quantized, "Q8_0"], { stdio: "pipe" });
  renameSync(quantized, target);
  rmSync(scratch, { recursive: true });
}
