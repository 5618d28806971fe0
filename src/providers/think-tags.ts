// Servers without a reasoning parser leave a model's reasoning at the start of its text, in tags.
import type { ModelRequest } from "../agent/model.js";
import { strictJson } from "../json/strict-json.js";

type Tags = readonly [open: string, close: string];

const TAGS: readonly Tags[] = [
  ["<think>", "</think>"],
  ["[THINK]", "[/THINK]"], // Mistral
  ["◁think▷", "◁/think▷"], // Kimi
  ["<seed:think>", "</seed:think>"],
  ["<|channel>thought", "<channel|>"], // Gemma
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"], // gpt-oss
];
/** A prompt may ask for these, so they are removed only where the answer must be JSON. */
const TYPED_TAGS: readonly Tags[] = [
  ...TAGS,
  ...["thinking", "thought", "reasoning"].map((name): Tags => [`<${name}>`, `</${name}>`]),
];

/** Some chat templates put `<think>` in the prompt, so that the text has only the closing tag. */
const LONE_CLOSING_TAG = /(?<=^|\n)<\/think>|<\/think>(?=\n\n|\s*(?:\{|```\w*\n))/;

/** Splits `text` into the reasoning that it starts with, if any, and the answer. */
export function splitThinking(text: string, isTyped: boolean): { reasoning: string; answer: string } {
  const blocks: string[] = [];
  let answer = text;
  for (;;) {
    const start = answer.trimStart();
    const [open, close] = (isTyped ? TYPED_TAGS : TAGS).find(([open]) => start.startsWith(open)) ?? [
      "",
      "</think>",
    ];
    const end = open ? start.indexOf(close) : blocks.length === 0 ? findLoneClosingTag(start) : -1;
    if (end < 0) return { reasoning: blocks.join("\n\n"), answer };
    blocks.push(start.slice(open.length, end).trim());
    answer = start.slice(end + close.length).trimStart();
  }
}

/** The index of a closing tag that ends reasoning, or -1 if any such tag is part of the answer. */
function findLoneClosingTag(text: string): number {
  const end = text.search(LONE_CLOSING_TAG);
  if (end < 0 || text.slice(end).trim() === "</think>") return -1;
  return text.slice(0, end).includes("<think>") || strictJson(text) !== undefined ? -1 : end;
}

/** Wraps a request's `onText`, so that the reasoning in tags at the start of a stream goes to `onReasoning`. */
export function routeThinking({ onText, onReasoning, output }: ModelRequest): (piece: string) => void {
  const tags = output ? TYPED_TAGS : TAGS;
  let held = "";
  let close = "";
  let step = atStart;

  function atStart(): void {
    const start = held.trimStart();
    const found = tags.find(([open]) => start.startsWith(open));
    if (found) [held, close, step] = [start.slice(found[0].length), found[1], inReasoning];
    else if (tags.some(([open]) => open.startsWith(start))) return;
    else step = inAnswer;
    step();
  }

  function inReasoning(): void {
    const end = held.indexOf(close);
    // The last characters may be the start of the closing tag.
    const length = end >= 0 ? end : Math.max(0, held.length - close.length);
    if (length > 0) onReasoning?.(held.slice(0, length));
    held = held.slice(end >= 0 ? end + close.length : length);
    if (end >= 0) (step = beforeAnswer)();
  }

  function beforeAnswer(): void {
    held = held.trimStart();
    if (held) (step = atStart)();
  }

  function inAnswer(): void {
    onText?.(held);
    held = "";
  }

  return (piece) => {
    held += piece;
    step();
  };
}
