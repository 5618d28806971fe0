import { cached } from "../../../json/cached.js";
import { isObject } from "../../../json/json.js";
import { sameItems, type OwnBox } from "../../../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../../../toolbox/to-tool-box.js";

/** How many different arrays with the same first source are remembered. */
const MAX_ARRAYS = 16;

const recent = /* @__PURE__ */ new WeakMap<object, { sources: unknown[]; box: OwnBox }[]>();

/** Like `toOwnBox`, but an array of the same sources as a recent one reuses its set, which is costly to build. */
export function cachedBox(source: ToolSource): OwnBox {
  const sources: unknown[] = Array.isArray(source) ? source.flat(Infinity) : [];
  const [first] = sources;
  if (!isObject(first)) return toOwnBox(source);
  const entries = cached(recent, first, () => []);
  const known = entries.find((entry) => sameItems(entry.sources, sources));
  if (known) return known.box;
  const box = toOwnBox(source);
  if (entries.unshift({ sources, box }) > MAX_ARRAYS) entries.pop();
  return box;
}
