import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");

/** Runs a full garbage collection, without a flag on jest's command line. */
export const collectGarbage = runInNewContext("gc");
