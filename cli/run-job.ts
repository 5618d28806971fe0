import { watch, type Job } from "../schema-gen/watch.js";
import { clearProgress, diagnosticsOf, printJson, printText } from "./generate-report.js";

/** Runs `generate` or `types`, once or until it is stopped, and prints the outcomes. Returns the exit status. */
export async function runJob(
  job: Job,
  flags: { readonly watch?: boolean; readonly json?: boolean },
): Promise<number> {
  const print = flags.json ? printJson : printText;
  if (!flags.watch) {
    const outcome = job.attempt();
    clearProgress();
    print(outcome);
    return outcome instanceof Error ? 1 : 0;
  }

  let shown: string | undefined;
  const stop = watch(job, (outcome) => {
    clearProgress();
    // Most saves, and the generator's own writes, change nothing that needs a message.
    const state = JSON.stringify(diagnosticsOf(outcome));
    const changes =
      outcome instanceof Error ? [] : [...outcome.written, ...outcome.linked, ...outcome.removed];
    if (state === shown && changes.length === 0) return;
    print(outcome);
    if (shown === undefined && !flags.json) console.log("Watching for changes.");
    shown = state;
  });
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  stop();
  return 0;
}
