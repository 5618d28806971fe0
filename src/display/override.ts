import type { DisplayStyle, Renderers } from "../call/tool-definition.js";
import { onlyColours } from "./colour.js";
import { showControls } from "./control-codes.js";
import { escapeMarkdown } from "./markdown.js";
import { shorten } from "./shorten.js";

/** A tool's own rendering, and whether the tool wrote it for the style or as plain text. */
interface Rendering {
  readonly subject?: unknown;
  readonly text: unknown;
  readonly styled: boolean;
}

/**
 * Renders a subject with the tool's own renderer. Returns `undefined` if there is none for `style`, or if it fails.
 * Renderers do not escape values, so their output is escaped here.
 */
export function renderOverride(
  renderers: Renderers<unknown> | undefined,
  readSubject: () => unknown,
  style: DisplayStyle,
  maxChars: number,
): string | undefined {
  const { subject, text, styled } = render(renderers, readSubject, style);
  if (typeof text !== "string") return undefined;
  if (styled && style === "markdown") return showControls(text);
  if (styled && style === "ansi") return containsEscapeCode(subject) ? undefined : onlyColours(text);
  const short = shorten(text, maxChars);
  return style === "markdown" ? escapeMarkdown(short) : showControls(short);
}

function render(
  renderers: Renderers<unknown> | undefined,
  readSubject: () => unknown,
  style: DisplayStyle,
): Rendering {
  try {
    const subject = readSubject();
    if (typeof renderers !== "function")
      return { subject, text: renderers?.[style]?.(subject), styled: true };
    // A function without a `style` parameter returns plain text.
    return { subject, text: renderers(subject, style), styled: renderers.length > 1 };
  } catch {
    // The arguments are the model's, and may not be what the renderer expects.
    return { text: undefined, styled: false };
  }
}

/** Whether `subject` may hold an escape code, which could not be told apart from the renderer's own colours. */
function containsEscapeCode(subject: unknown): boolean {
  const reached = new Set([subject]);
  try {
    // A set's iterator also visits what is added on the way.
    for (const value of reached) {
      if (typeof value === "string" && value.includes("\x1b")) return true;
      if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) continue;
      const inner =
        "forEach" in value && "size" in value ? Array.from(value as Set<unknown>) : Object.entries(value);
      for (const member of inner.flat()) reached.add(member);
    }
    return false;
  } catch {
    return true;
  }
}
