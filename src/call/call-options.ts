// Deprecated: these go once their last users start calls with `OwnBox.start`.
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { CallStart, StoredAnswer } from "./call.js";
import type { CallOptions } from "./policy.js";

export type { Precheck, StoredAnswer } from "./call.js";
export const LEGACY = /* @__PURE__ */ Symbol.for("toolcrib.legacy");
export const legacyOf = (options: object | undefined): Partial<CallStart> =>
  (options as { [LEGACY]?: Partial<CallStart> } | undefined)?.[LEGACY] ?? {};
export const withLegacy = (options: CallOptions | undefined, more: Partial<CallStart>): CallOptions =>
  ({ ...options, [LEGACY]: { ...legacyOf(options), ...more } }) as CallOptions;
export const withDefaultTimeout = (options: CallOptions | undefined, timeoutMs: number): CallOptions =>
  withLegacy(options, { defaults: { ...legacyOf(options).defaults, timeoutMs } });
export const withDefaultPause = (options: CallOptions): CallOptions =>
  withLegacy(options, { defaults: { ...legacyOf(options).defaults, approve: () => "later" } });
export const timeoutOf = (options: CallOptions): number => options.timeoutMs ?? Infinity;
export const calledAs = (options: CallOptions | undefined, name: string): CallOptions =>
  withLegacy(options, { calledAs: legacyOf(options).calledAs ?? name });
export const nameForModel = (options: CallOptions, name: string): string =>
  legacyOf(options).calledAs ?? name;
export const withNullAsAbsent = (options: CallOptions | undefined): CallOptions =>
  withLegacy(options, { nullAsAbsent: true });
export const parseSettingsOf = (options: CallOptions): ParseSettings => ({
  repair: options.repair !== false || (legacyOf(options).nullAsAbsent ? "nulls" : false),
  limits: options.limits,
});
export const withAnswer = (options: CallOptions | undefined, answer: StoredAnswer | undefined): CallOptions =>
  withLegacy(options, { answer, precheck: undefined });
export const withPrecheck = (options: CallOptions, precheck: CallStart["precheck"]): CallOptions =>
  withLegacy(options, { precheck });
export const answerOf = (options: CallOptions): StoredAnswer | undefined => legacyOf(options).answer;
export const forwardDepthOf = (options: CallOptions): number => legacyOf(options).depth ?? 0;
