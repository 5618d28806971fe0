import { isFromModel } from "../src/arguments/generated-format.js";
import { checkTarget, TARGETS, type Target } from "../src/dialects/check-target.js";
import { unescapeToken } from "../src/json/json-pointer.js";
import type { Diagnostic } from "./diagnostic.js";
import type { Entry, FoundTool, Place } from "./entry.js";
import { GenerateError } from "./generate-error.js";

/** Throws on a name that is no target: a misspelt one would look like a check that passed. */
export function checkTargetNames(targets: readonly string[]): void {
  const unknown = targets.filter((target) => !(TARGETS as readonly string[]).includes(target));
  if (unknown.length === 0) return;
  const remedy = `Choose from ${TARGETS.join(", ")}.`;
  throw new GenerateError(
    unknown.map((name) => ({ severity: "error", message: `there is no target "${name}".`, remedy })),
  );
}

/** What each target would refuse or lose of the tools. */
export function targetDiagnostics(targets: readonly Target[], entries: readonly Entry[]): Diagnostic[] {
  // Each toolbox is checked apart, since two toolboxes may have tools of the same name.
  return targets.flatMap((target) =>
    entries.flatMap(({ tools, prefix = "" }) =>
      checkTarget(
        target,
        tools
          .filter(({ isTool }) => isTool !== false)
          .map(({ schema }) => ({ ...schema, name: prefix + schema.name })),
      ).map(({ tool: name, severity, pointer, message, remedy }) => {
        const tool = tools.find(({ schema }) => prefix + schema.name === name) ?? tools[0];
        return {
          severity,
          ...(tool && placeOfPointer(tool, pointer)),
          message: `${target}: ${message}`,
          remedy,
        };
      }),
    ),
  );
}

function placeOfPointer({ schema, place, parameterPlaces }: FoundTool, pointer: string): Place {
  const [, section, escaped = ""] = pointer.split("/");
  const key = unescapeToken(escaped);
  const properties = (schema.parameters.properties ?? {}) as Record<string, unknown>;
  const index = schema.bindings.findIndex((binding) => {
    if (binding.from === "arguments") return section !== undefined;
    const property = binding.key ?? binding.name ?? "";
    if (!isFromModel(binding)) return false;
    if (section !== "$defs") return section === "properties" && property === key;
    return JSON.stringify(properties[property] ?? {}).includes(`#/$defs/${escaped}"`);
  });
  return parameterPlaces[index] ?? place;
}
