import { existsSync } from "node:fs";
import { freshSince, type Freshness } from "../cache/freshness.js";
import type { Transformed } from "../transform.js";
import { declaredTypes, writeTypes } from "../write-types.js";

/** The tsconfigs whose types file this process keeps current, each with the time of its last update. */
const updatedAt = new Map<string, number>();

/** Updates the file of `toolcrib types` in the project of a transformed module, if the project has one. */
export function keepTypesCurrent({ typedProject, usesTypes }: Transformed, freshness = freshSince()): void {
  if (typedProject === undefined) return;
  const since = usesTypes ? freshness.project : freshness.installed;
  if ((updatedAt.get(typedProject) ?? -Infinity) < since) update(typedProject, freshness);
}

/** Updates the types files of all projects that `keepTypesCurrent` has seen. */
export function updateKeptTypes(freshness: Freshness): void {
  for (const tsconfig of updatedAt.keys()) update(tsconfig, freshness);
}

// After an error the file stays as it is. The build reports the errors of the modules that it needs.
function update(tsconfig: string, freshness: Freshness): void {
  updatedAt.set(tsconfig, performance.now());
  if (!existsSync(tsconfig)) return;
  const { value } = declaredTypes(tsconfig, freshness);
  writeTypes({ ...value, files: value.files.filter(({ listing }) => listing === "listed") });
}
