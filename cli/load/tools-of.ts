import { isObject } from "../../src/json/json.js";
import { isToolSource, toToolBox, type ToolSource } from "../../src/toolbox/to-tool-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { CommandError } from "../command.js";
import { note } from "../terminal.js";
import type { Class, NeedsArguments } from "./needs-arguments.js";

/** A module's exports, by name. */
export type Exports = Readonly<Record<string, unknown>>;

const REMEDY = "Export a @toolbox class or instance, a tool, a ToolBox or an array of them as the default.";

/** A class whose instances supply tools: a decorated one, a `ToolBox` or a `Tool`. */
function isToolClass(value: unknown, allowSingleTool = false): value is Class {
  const prototype: unknown = typeof value === "function" && value.prototype;
  return (allowSingleTool && isObject(prototype) && "execute" in prototype) || isToolSource(prototype);
}

function howToConstruct(name: string): string {
  return `${name} needs constructor arguments. Export an instance: export default new ${name}(…);`;
}

async function fromDefault(exported: unknown, name: string, needs: NeedsArguments): Promise<ToolSource> {
  const value: unknown = await exported;
  if (Array.isArray(value)) return Promise.all(value.map((item) => fromDefault(item, "", needs)));
  if (isToolClass(value, true) && needs(name, value)) throw new CommandError(howToConstruct(value.name));
  const source = isToolClass(value, true) ? new value() : value;
  if (isToolSource(source)) return source;
  throw new CommandError(`its default export is not a source of tools.\n  ${REMEDY}`);
}

function fromNamed(exports: Exports, needs: NeedsArguments): ToolBox {
  const values = Object.values(exports).flatMap((value) => (Array.isArray(value) ? value : [value]));
  const sources = new Set(
    values.filter((value) => !Array.isArray(value) && isToolSource(value)) as ToolSource[],
  );
  const usable = new Set<Class>();
  const skipped: string[] = [];
  for (const [name, value] of Object.entries(exports)) {
    // If an instance is exported too, it is used and the class is not.
    if (!isToolClass(value) || [...sources].some((source) => source instanceof value)) continue;
    if (needs(name, value)) skipped.push(howToConstruct(name));
    else usable.add(value);
  }
  for (const candidate of usable) {
    // A subclass has its parent's tools, and its overrides must win.
    if (![...usable].some((other) => other.prototype instanceof candidate))
      sources.add(new candidate() as ToolSource);
  }
  if (sources.size === 0) throw new CommandError(skipped.join("\n") || `it exports no tools.\n  ${REMEDY}`);
  for (const reason of skipped) note(`warning: Left out: ${reason}`);
  // A ToolBox may add a policy to tools that are also exported on their own. Export order must not decide which runs.
  const wrapped = [...sources].some((source) => "definitions" in source);
  if (!wrapped) return toToolBox([...sources]);
  const boxes = [...sources].map((source) => toToolBox(source));
  for (const kind of ["tool", "resource", "prompt"] as const) {
    const lists = boxes.map((box) => (kind === "tool" ? box : box.sideBox?.(kind))?.definitions() ?? []);
    const names = lists.flat().map(({ name, uri }) => uri ?? name);
    const twice = names.find((name, i) => names.indexOf(name) !== i);
    if (twice !== undefined)
      throw new CommandError(
        `two of its exports have a ${kind} named '${twice}'. Choose with a default export.`,
      );
  }
  return toToolBox([...sources]);
}

/** The tools that a module supplies: its default export, or else its exported toolboxes. */
export async function toolsOf(exports: Exports, needs: NeedsArguments): Promise<ToolBox> {
  if (!("default" in exports)) return fromNamed(exports, needs);
  return toToolBox(await fromDefault(exports.default, "default", needs));
}
