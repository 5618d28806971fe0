import { defineTool, filtered, prefixed, ToolBoxSet } from "toolcrib";
import { checkBudget, printRatios } from "../report.js";
import { timeCalls } from "../time-calls.js";

/** Cost must not grow with the number of tools. This leaves room for noise; a scan of 10,000 tools is far above it. */
const MAX_GROWTH = 1.25;

/** `count` tools. The one that is called comes last, where a scan would find it last. */
function toolsOf(count) {
  return Array.from({ length: count }, (_, n) =>
    defineTool({
      name: n === count - 1 ? "last" : `tool${n}`,
      description: "Doubles a number.",
      parameters: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
      execute: (args) => args.n * 2,
    }),
  );
}

const flat = (tools) => new ToolBoxSet(tools);
const visible = (source) => filtered(source, ({ name }) => !name.endsWith("0"));

/** A set of sets of sets, with five tools in each innermost one. */
function nested(tools) {
  const groups = Array.from({ length: tools.length / 5 }, (_, n) => tools.slice(n * 5, n * 5 + 5));
  return new ToolBoxSet(groups.map((group) => new ToolBoxSet([new ToolBoxSet(group)])));
}

const SHAPES = [
  ["`filtered`", "last", (tools) => visible(flat(tools))],
  ["`prefixed`", "a_last", (tools) => prefixed(flat(tools), "a_")],
  ["nested sets", "last", nested],
  ["a set of all three", "a_last", (tools) => flat([prefixed(visible(nested(tools)), "a_")])],
];

export async function wrappers() {
  for (const [title, name, wrap] of SHAPES) {
    const caller = (count) => {
      const box = wrap(toolsOf(count));
      return (tool, text) => box.call(tool, text);
    };
    const callers = { "10 tools": caller(10), "10,000 tools": caller(10_000) };
    const times = await timeCalls(callers, { name, text: '{"n":21}', expect: /^42$/ });
    printRatios(`Call through ${title}`, times, "µs", "10 tools");
    checkBudget(times["10,000 tools"] / times["10 tools"], MAX_GROWTH, "×");
  }
}
