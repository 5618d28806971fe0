import { Tokenizer } from "htmlparser2";

const HIDDEN_ELEMENTS = /^(?:script|style|template|iframe)$/;
const BLOCK =
  /^(?:p|div|br|hr|h[1-6]|li|dt|dd|tr|pre|title|blockquote|section|article|main|nav|header|footer)$/;

/** All the text of a page, a line for each block. It builds no tree, so any page takes linear time. */
export function plainText(html: string): string {
  let text = "";
  let unread: string | undefined;
  const add = (part: string): void => void (unread || (text += part));
  const tag = (opens: boolean) => (start: number, end: number) => {
    const name = html.slice(start, end).toLowerCase();
    if (!opens && name === unread) unread = undefined;
    else if (opens && HIDDEN_ELEMENTS.test(name)) unread ??= name;
    else if (BLOCK.test(name)) add("\n");
    else if (name === "td" || name === "th") add(" ");
  };
  const ignore = (): void => {};

  const tokenizer = new Tokenizer(
    {},
    {
      ontext: (start, end) => add(html.slice(start, end)),
      ontextentity: (codePoint) => add(String.fromCodePoint(codePoint)),
      onopentagname: tag(true),
      onclosetag: tag(false),
      onattribdata: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return text.replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")).trim();
}
