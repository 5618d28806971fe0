#!/usr/bin/env node
import { runCommandLine } from "./run-command-line.js";

// Taken first, because a command may redirect standard output, and a user's module may patch anything.
const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));

for (const stream of [process.stdout, process.stderr]) {
  // A reader that has seen enough, such as `head`, is no failure.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// With nothing left to wait for, Node would end without a word.
const stalled = new Promise<number>((resolve) => {
  process.once("beforeExit", () => {
    process.stderr.write("error: The module or the tool waits on a promise that can never settle.\n");
    resolve(1);
  });
});

const status = await Promise.race([runCommandLine(process.argv.slice(2)), stalled]);

// A user's module may hold timers or sockets open, so the process is ended; but pipes take their text in pieces.
await Promise.all(writers.map((write) => new Promise((resolve) => write("", resolve))));
process.exit(status);
