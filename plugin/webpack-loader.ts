import { existsSync } from "node:fs";
import type { Diagnostic } from "../schema-gen/diagnostic.js";
import { changedSourceError } from "./bundlers/changed-source.js";
import { announceStorage, STORAGE_MODULE } from "./bundlers/class-transformer.js";
import { keepTypesCurrent } from "./bundlers/keep-types.js";
import { toMessage } from "./bundlers/messages.js";
import { withinRoot, type TurbopackOptions } from "./bundlers/turbopack.js";
import { watchedPaths } from "./bundlers/watched-paths.js";
import type { SourceMap } from "./output.js";
import { toolManifests } from "./own-package.js";
import { transformFile } from "./transform.js";

/** The part of the loader API that webpack, Rspack and Turbopack share. */
interface LoaderContext {
  readonly resourcePath: string;
  readonly loaders?: readonly { readonly path?: string }[];
  readonly rootContext: string;
  getOptions(): { readonly turbopack?: TurbopackOptions };
  addDependency(path: string): void;
  addMissingDependency(path: string): void;
  addContextDependency(path: string): void;
  emitWarning(warning: Error): void;
  callback(error: Error | null, code?: string | Buffer, map?: SourceMap): void;
}

/** The loader gets bytes, because webpack would decode UTF-16 as UTF-8. */
export const raw = true;

/** The loader behind `toolcrib.webpack()`, `toolcrib.rspack()` and `withToolcrib`. */
export default function toolcribLoader(this: LoaderContext, source: Buffer, map?: SourceMap): void {
  const path = this.resourcePath;
  if (!existsSync(path)) return this.callback(null, source, map);
  if (STORAGE_MODULE.test(path)) return this.callback(null, announceStorage(path, source.toString()));
  // ts-loader checks types and runs the user's transformers, so it needs TypeScript. It compiles decorators itself.
  const keepsTypes = this.loaders?.some((loader) => /[\\/]ts-loader[\\/]/.test(loader.path ?? ""));
  const result = transformFile(path, keepsTypes ? "source" : "preserve");
  keepTypesCurrent(result);
  const { output, errors, warnings, inputs } = result;

  const all = watchedPaths(inputs());
  if (output) all.files.push(...toolManifests());
  const { turbopack } = this.getOptions();
  const { files, missing, folders } = turbopack ? withinRoot(all, turbopack, this.rootContext) : all;
  for (const file of files) this.addDependency(file);
  for (const file of missing) this.addMissingDependency(file);
  for (const folder of folders) this.addContextDependency(folder);

  for (const warning of warnings) this.emitWarning(toError([warning]));
  if (errors.length > 0) return this.callback(toError(errors));
  if (!output) return this.callback(null, source, map);
  const conflict = changedSourceError(path, source.toString());
  if (conflict) this.callback(toError([conflict]));
  else this.callback(null, output.code, { ...output.map });
}

function toError(diagnostics: readonly Diagnostic[]): Error {
  const { message } = toMessage(diagnostics);
  return Object.assign(new Error(message), { name: "GenerateError", stack: "", hideStack: true });
}
