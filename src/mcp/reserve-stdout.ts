type Write = (text: string | Uint8Array, done?: (error?: Error | null) => void) => boolean;

/** Standard output, kept for one writer. */
export interface ReservedStdout {
  /** Writes to the real standard output. */
  readonly write: Write;
  /** Ends this reservation. Standard output is back to normal once none is left. */
  release(): void;
}

// The state lives on the stream, because the command line and a user's module may each load a copy of the package.
const STATE = Symbol.for("toolcrib.stdout");

interface State {
  readonly original: NodeJS.WriteStream["write"];
  readonly holders: Set<object>;
}

function writeToStderr(...args: unknown[]): boolean {
  Reflect.apply(process.stderr.write, process.stderr, args);
  // `false` would make a pipe wait for a "drain" that standard output never emits.
  return true;
}

/** Sends what `console.log` and `process.stdout.write` print to standard error. Reservations nest. */
export function reserveStdout(): ReservedStdout {
  const stdout: NodeJS.WriteStream & { [STATE]?: State } = process.stdout;
  const { original, holders } = (stdout[STATE] ??= { original: stdout.write, holders: new Set() });
  const reservation: ReservedStdout = {
    write: (text, done) => original.call(stdout, text, undefined, done),
    release() {
      if (!holders.delete(reservation) || holders.size > 0) return;
      stdout.write = original;
      delete stdout[STATE];
    },
  };
  holders.add(reservation);
  stdout.write = writeToStderr;
  return reservation;
}
