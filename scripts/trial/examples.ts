// Runs each example that has a model, with the real one in place of its script.
import { spawnSync } from "node:child_process";

const EXAMPLES =
  `start approval approval-inbox custom-toolbox typed-answer research-agent ai-sdk langchain openai-agents
  own-loop`.split(/\s+/);
/** Its own loop asks for whole replies. */
const NEVER_STREAMED = "own-loop";
const REGISTER = `data:text/javascript,import { register } from "node:module"; register("${import.meta.resolve("./swap-models.js")}")`;

/** Prints what each example prints. A small model often fails at the task, so the output is for a person to judge. */
export function runExamples(baseURL: string, names: string[]): Promise<void> {
  const endings = (names.length > 0 ? names : EXAMPLES).flatMap((name) =>
    (name === NEVER_STREAMED ? [""] : ["", "streamed"]).map((streamed) => {
      console.log(`\n=== ${name} ${streamed}`);
      const env = {
        PATH: process.env.PATH,
        TSX_TSCONFIG_PATH: "examples/tsconfig.json",
        TRIAL_URL: baseURL,
        TRIAL_STREAM: streamed,
      };
      const args = ["--import", "tsx", "--import", REGISTER, `examples/${name}/main.ts`];
      return {
        name,
        streamed: Boolean(streamed),
        status: spawnSync(process.execPath, args, { env, stdio: "inherit" }).status,
      };
    }),
  );
  console.table(endings);
  return Promise.resolve();
}
