/** What a file may hold, judged from its text without parsing. A wrong `true` only costs time; a `false` must be right. */
export interface Clues {
  /** It may hold a toolbox, `functionTool` or `schemaOf` under their own names. */
  readonly mentionsToolcrib: boolean;
  /** It may give `functionTool` or `schemaOf` another name. */
  readonly renames: boolean;
  /** It may hold a class that has or inherits tools. */
  readonly hasClass: boolean;
  /** It may declare something that other files see without importing it. */
  readonly isGlobal: boolean;
}

const NAMES = /@(?:[\w$]+\.)?(?:tool|toolbox|resource|prompt)\b|\b(?:functionTool|schemaOf)\b/;
const RENAME =
  /\b(?:functionTool|schemaOf)\s*(?:as\b|:)|(?:=|\bdefault)[\s(]*(?:[\w$]+\.)*(?:functionTool|schemaOf)\b(?!\s*[(<])/;
/** An `@` that is neither in a package's name nor on an inner line of a doc comment. */
const DECORATOR = /^(?![ \t]*\*(?!\/|.*\*\/)).*(?<!["'])@/m;
const AUGMENTATION =
  /\bdeclare\s+(?:global\b|module\s*["'])|\bexport\s+as\s+namespace\b|^\/\/\/\s*<reference/m;
const MODULE = /^(?:import|export)\b/m;

/** The clues in a file's text. */
export function cluesIn(text: string): Clues {
  return {
    // UTF-16 without a byte order mark is found too, so that it can be reported.
    mentionsToolcrib: NAMES.test(text.replaceAll("\0", "")),
    renames: RENAME.test(text),
    hasClass: /\bclass\b/.test(text) && (/\bextends\b/.test(text) || DECORATOR.test(text)),
    isGlobal: AUGMENTATION.test(text) || !MODULE.test(text),
  };
}
