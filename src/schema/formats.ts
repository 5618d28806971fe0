// The package's index would load all of ajv.
import { fullFormats } from "ajv-formats/dist/formats.js";

/** Whether a value has a format. A value of a type that the format is not about has it. */
export type FormatCheck = (value: unknown) => boolean;

function checkOf(format: unknown, type = "string"): FormatCheck {
  if (format === true) return () => true;
  if (typeof format === "function") return (value) => typeof value !== type || Boolean(format(value));
  const parts = format as { test?: (text: string) => boolean; type?: string; validate?: unknown };
  return parts.test ? checkOf(parts.test.bind(format)) : checkOf(parts.validate, parts.type);
}

function allFormats(): Readonly<Record<string, FormatCheck>> {
  const uri = checkOf(fullFormats.uri);
  return {
    ...Object.fromEntries(Object.entries(fullFormats).map(([name, format]) => [name, checkOf(format)])),
    // ajv-formats' `url` takes quadratic time, and its `byte` passes any text with one good line.
    url: checkOf((text: string) => /^(?:https?|ftp):\/\/[^/?#]/i.test(text) && uri(text)),
    byte: checkOf((text: string) => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text)),
  };
}

/** The checks for the `format` keyword, by name. Other names are not checked. */
export const formats = /* @__PURE__ */ allFormats();
