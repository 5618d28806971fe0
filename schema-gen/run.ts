import type { Analysis } from "./analyze-file.js";
import { cachedPrecompile } from "./cached-precompile.js";
import { generatedDeclarations } from "./callers/texts.js";
import { diagnosticsOfError, sortedUnique } from "./collect-diagnostics.js";
import { isError, type Diagnostic } from "./diagnostic.js";
import { generatedText, hasValidators } from "./emit/generated-text.js";
import { GenerateError } from "./generate-error.js";
import type { GenerateOptions, GenerateResult } from "./generate-options.js";
import { afterEdits } from "./link/text-edit.js";
import { checkSharedPaths, planGenerated, planLinks, planRemovals, type Change, type Plan } from "./plan.js";
import { canonicalPath, generatedPathOf } from "./project/paths.js";
import { checkTargetNames, targetDiagnostics } from "./targets.js";
import { Workspace, type OnProgress } from "./workspace.js";
import { removeLeftovers, writeFiles } from "./write-files.js";

/** The public options, and those that only the commands use. */
export interface RunOptions extends Omit<GenerateOptions, "precompile"> {
  /** With "as-before", a file that was generated without validators stays so. */
  readonly precompile?: boolean | "as-before" | undefined;
  /** Also cover what `files` import. */
  readonly withImports?: boolean;
  readonly onProgress?: OnProgress | undefined;
}

/** The result of a run, or its error. */
export type Outcome = GenerateResult | GenerateError;

/** Runs the generator, once or after each edit. */
export class Runner {
  readonly workspace: Workspace;
  readonly #precompile = cachedPrecompile();

  constructor(private readonly options: RunOptions) {
    checkTargetNames(options.targets ?? []);
    this.workspace = new Workspace({ ...options, cwd: canonicalPath(options.cwd ?? ".") });
  }

  /** Brings the files up to date, or only checks them. Throws a `GenerateError`, having changed nothing. */
  run(): GenerateResult {
    const outcome = this.attempt();
    if (outcome instanceof GenerateError) throw outcome;
    return outcome;
  }

  /** As `run`, but the error is returned. */
  attempt(): Outcome {
    let current: string | undefined;
    try {
      return this.#run((stage, file, done, total) =>
        this.options.onProgress?.(stage, (current = file), done, total),
      );
    } catch (error) {
      return new GenerateError(diagnosticsOfError(error, current));
    }
  }

  #run(onProgress: OnProgress): GenerateResult {
    const { check = false, targets = [] } = this.options;
    const { cache } = this.workspace;
    const analyses = this.workspace.analyze(onProgress);
    const entries = [...analyses.values()].flatMap(({ exports }) => [...exports.values()]);
    const found = [...analyses.values()].flatMap(({ diagnostics }) => diagnostics);
    found.push(...this.workspace.uncovered);
    throwOnErrors(found);
    found.push(...targetDiagnostics(targets, entries));
    throwOnErrors(found);

    const { changes, diagnostics } = this.#plan(analyses, onProgress);
    found.push(...diagnostics, ...(check ? changes.map(({ stale }) => stale) : []));
    throwOnErrors(found);
    if (!check) removeLeftovers(analyses.keys());
    writeFiles(changes);

    const paths = (kind: Change["kind"]): string[] =>
      changes.filter((each) => each.kind === kind).map(({ path }) => path);
    const linked = paths("linked");
    // Linking has moved the lines below the import.
    const warnings = sortedUnique(found).map((warning) => {
      const { file = "" } = warning;
      if (!linked.includes(file)) return warning;
      return afterEdits(warning, cache.read(file)?.text ?? "", analyses.get(file)?.edits ?? []);
    });
    return {
      tools: entries.flatMap(({ tools }) => tools).filter(({ isTool }) => isTool !== false).length,
      written: paths("written"),
      linked,
      removed: paths("removed"),
      warnings,
    };
  }

  #plan(analyses: ReadonlyMap<string, Analysis>, onProgress: OnProgress): Plan {
    const { check = false, link = true } = this.options;
    const { cache } = this.workspace;
    const plan: Plan = { changes: [], diagnostics: [] };
    const sources = [...analyses].filter(([, { exports }]) => exports.size > 0);
    checkSharedPaths(
      plan,
      sources.map(([path]) => path),
    );
    for (const [index, [path, analysis]] of sources.entries()) {
      onProgress("Generating", path, index, sources.length);
      planGenerated(plan, cache, path, this.#text(path, analysis));
    }
    for (const [path, analysis] of analyses) planLinks(plan, cache, path, analysis, link || check);
    planRemovals(plan, cache, analyses);
    return plan;
  }

  #text(path: string, { exports, typed, language }: Analysis): string {
    let withValidators = this.options.precompile ?? true;
    if (withValidators === "as-before") {
      const current = this.workspace.cache.read(generatedPathOf(path));
      withValidators = !current || hasValidators(current.text);
    }
    const declarations = language === "typescript" ? generatedDeclarations(path, typed) : "";
    return generatedText(exports, language, withValidators ? this.#precompile : undefined, declarations);
  }
}

function throwOnErrors(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.some(isError)) throw new GenerateError(sortedUnique(diagnostics));
}
