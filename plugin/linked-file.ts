import type { Diagnostic } from "../schema-gen/diagnostic.js";
import type { TextEdit } from "../schema-gen/link/text-edit.js";

/** The options of a tsconfig that decide how one file is compiled. Enums have the compiler's numeric values. */
export interface EmitOptions {
  readonly experimentalDecorators?: boolean | undefined;
  readonly emitDecoratorMetadata?: boolean | undefined;
  readonly useDefineForClassFields?: boolean | undefined;
  readonly verbatimModuleSyntax?: boolean | undefined;
  readonly jsx?: number | undefined;
  readonly jsxFactory?: string | undefined;
  readonly jsxFragmentFactory?: string | undefined;
  readonly jsxImportSource?: string | undefined;
}

/** A tsconfig's `paths` and `baseUrl`, with absolute targets. */
export interface Aliases {
  readonly paths: Readonly<Record<string, readonly string[]>>;
  readonly baseUrl?: string | undefined;
}

/** What the generator found out about one source file. It is plain data, so that it can be cached on disk. */
export interface LinkedFile {
  /** The edits that put the schemas into the file. */
  readonly edits: readonly TextEdit[];
  /** The edits that give `emitDecoratorMetadata` the right types when the file is compiled on its own. */
  readonly metadataEdits: readonly TextEdit[];
  readonly diagnostics: readonly Diagnostic[];
  /** Whether an edit of another file can change what becomes of it. */
  readonly usesTypes: boolean;
  /** Its tsconfig, if that lists a file of `toolcrib types`. */
  readonly typedProject?: string | undefined;
  /** Whether a bundler should get the file compiled, because it has decorators that the bundler may not support. */
  readonly needsLowering: boolean;
  readonly options: EmitOptions;
  readonly aliases: Aliases;
}

/** The result for a file that the generator does not read, such as one of an installed package. */
export const UNLINKED: LinkedFile = {
  edits: [],
  metadataEdits: [],
  diagnostics: [],
  usesTypes: false,
  needsLowering: false,
  options: {},
  aliases: { paths: {} },
};
