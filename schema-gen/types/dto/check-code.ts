/** The code that makes a generated input run class-validator and class-transformer. */
export interface CheckCode {
  /** The expression for the input's `check` property. */
  readonly code: string;
  /** The import statements that it needs, written for the folder of the source file. */
  readonly imports: readonly string[];
  /** The classes of the source file itself that it uses. It reads them from `own$()`, which the link supplies. */
  readonly ownClasses: readonly string[];
}
