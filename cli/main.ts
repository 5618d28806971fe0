#!/usr/bin/env node
import { runCommandLine } from "./run-command-line.js";

// Saved first, because a command may redirect standard output, and the user's module may patch it.
const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));

for (const stream of [process.stdout, process.stderr]) {
  // A closed pipe, as after `| head`, is not an error.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// If the event loop empties while a promise is pending, Node would exit with no message.
const stalled = new Promise<number>((resolve) => {
  process.once("beforeExit", () => {
    process.stderr.write("error: The module or the tool waits on a promise that can never settle.\n");
    resolve(1);
  });
});

const status = await Promise.race([runCommandLine(process.argv.slice(2)), stalled]);

// The user's module may keep timers or sockets open, so we exit explicitly. Writes to a pipe are flushed first.
await Promise.all(writers.map((write) => new Promise((resolve) => write("", resolve))));
process.exit(status);
