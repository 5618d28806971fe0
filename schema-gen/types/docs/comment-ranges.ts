import { ts } from "../../compiler.js";

/** The comments after a declaration that do not belong to the next one. */
export function commentsAfter(text: string, { end }: ts.Node): ts.CommentRange[] {
  const position = text[end] === "," ? end + 1 : end;
  const comments = ts.getTrailingCommentRanges(text, position) ?? [];
  const after = comments.at(-1)?.end ?? position;
  return /^[ \t]*(?:[\r\n,;)}]|\/\/)/.test(text.slice(after, after + 200)) ? comments : [];
}

/** The comments before `position`. The compiler attaches one to the previous token if it is on that line, as in `{ /** x *\/ a: 1 }`. */
export function commentsAt(text: string, position: number): ts.CommentRange[] {
  const sameLine = ts.getTrailingCommentRanges(text, position) ?? [];
  const opens = "({[<".includes(text[position - 1] ?? "");
  const endsLine = /^[ \t]*(?:\r|\n|\/\/)/.test(text.slice(sameLine.at(-1)?.end ?? position).slice(0, 200));
  return [...(opens || !endsLine ? sameLine : []), ...(ts.getLeadingCommentRanges(text, position) ?? [])];
}
