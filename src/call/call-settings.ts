import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { CallSettings, CallStart, Level } from "./call.js";

/** The one value of each setting that the levels of a call give. docs/policy.md has the rule for each. */
export function settingsOf(
  { options = {}, defaults }: Pick<CallStart, "options" | "defaults">,
  levels: readonly Level[],
): CallSettings {
  let settings: CallSettings = options;
  for (const level of levels) if (level.policy !== options) settings = withInnerLevel(settings, level);
  const isTimed = settings.timeoutMs !== undefined || defaults?.timeoutMs === undefined;
  return isTimed ? settings : { ...settings, timeoutMs: defaults.timeoutMs };
}

function withInnerLevel(outer: CallSettings, { policy: inner, definition: { name } }: Level): CallSettings {
  const { onError } = inner;
  return {
    signal: outer.signal,
    callId: outer.callId,
    data: outer.data,
    traceContext: outer.traceContext,
    onProgress: outer.onProgress,
    limits: both(outer.limits, inner.limits, (first, second) => ({
      maxBytes: first.maxBytes ?? second.maxBytes,
      maxDepth: first.maxDepth ?? second.maxDepth,
    })),
    serialize: both(outer.serialize, inner.serialize, (first, second) => (value) => first(second(value))),
    mapError: both(
      outer.mapError,
      inner.mapError,
      (first, second) => (error) => second(error) ?? first(error),
    ),
    repair: outer.repair ?? inner.repair,
    timeoutMs: outer.timeoutMs ?? inner.timeoutMs,
    maxResultChars: outer.maxResultChars ?? inner.maxResultChars,
    exposeErrors: outer.exposeErrors ?? inner.exposeErrors,
    injectTraceContext: outer.injectTraceContext ?? inner.injectTraceContext,
    annotateTrace: outer.annotateTrace ?? inner.annotateTrace,
    onError: outer.onError ?? (onError && ((cause, about) => onError(cause, { ...about, name }))),
  };
}

function both<T>(
  outer: T | undefined,
  inner: T | undefined,
  combine: (outer: T, inner: T) => T,
): T | undefined {
  return outer && inner ? combine(outer, inner) : outer || inner;
}

/** How the model's text is parsed under these settings. */
export function parseSettingsOf({ repair, limits }: CallSettings, nullAsAbsent?: boolean): ParseSettings {
  return { repair: repair !== false || (nullAsAbsent ? "nulls" : false), limits };
}
