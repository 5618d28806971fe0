import type { Policy } from "../../call/policy.js";
import type { OwnBox } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";

/** The client that one connection or one HTTP request serves. */
export interface Caller {
  /** The tools that it may see and call. */
  readonly box: OwnBox & ToolBox;
  /** What its tools get as `context.data`. */
  readonly data: unknown;
  /** The part of its identity that the request proves: the subject of its token, or the headers that sign it in. */
  readonly credentials?: string | undefined;
  /** True if `data` adds nothing to that: the server has one value for it, or it is the token, which gets refreshed. */
  readonly isDataShared?: boolean;
  /** Rules for its calls, applied outside the server's policy. */
  readonly policy?: Policy | undefined;
}
