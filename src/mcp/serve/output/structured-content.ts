import type { Policy } from "../../../call/policy.js";
import type { ToolSuccess } from "../../../call/tool-result.js";
import { isObject, type JsonSchema } from "../../../json/json.js";
import { FALLBACK_KEY, outputIssues, reportMismatch } from "../../output-schema.js";
import { fitValue } from "./fit-value.js";

/** A tool's output schema as its author declared it, and as clients see it. */
export interface OutputSchemas {
  readonly declared: JsonSchema;
  readonly listed: JsonSchema;
}

/** Structured content that matches the listed schema. A result that does not match the declared one is reported. */
export function structuredContent(result: ToolSuccess, output: OutputSchemas, policy: Policy): unknown {
  const { name, json, text } = result;
  // Other results lack `json` only because it is over `maxResultChars`, which is not the tool's fault.
  const shouldMatch = json !== undefined || result.value === undefined || result.content !== undefined;
  if (shouldMatch) reportMismatch(name, json, output.declared, policy);

  const matches = (value: unknown): boolean => outputIssues(output.listed, value).length === 0;
  if (matches(json)) return json;
  const fitted = fitValue(output.listed, json);
  if (matches(fitted)) return fitted;

  // Some clients show the model only the structured content, so it carries the text.
  const fallback = { [FALLBACK_KEY]: text };
  const valid = Object.entries(isObject(fitted) ? fitted : {}).filter(([key, value]) =>
    matches({ [key]: value }),
  );
  return [{ ...Object.fromEntries(valid), ...fallback }, fallback].find(matches) ?? text;
}
