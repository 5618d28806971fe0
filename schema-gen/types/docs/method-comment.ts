import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { describe } from "./description.js";
import { diagnosticAtTag, docsOf, type Doc, type Tag } from "./doc.js";
import { splitNamedTag, withoutLinks, withoutType } from "./parse-comment.js";
import { BINDING_TAGS, CONSTRAINTS, isEnforced, lookalike } from "./tag-names.js";

/** The docs of one parameter, strongest first. `name` is what `@param` calls a destructured parameter. */
export interface ParameterDocs {
  docs: Doc[];
  name?: string;
}

/** What the comments of a method or function say. */
export interface SignatureDocs {
  readonly description: string;
  /** The text of `@returns`. */
  readonly returns: string;
  /** The text of each `@exampleRequest`. */
  readonly exampleRequests: readonly string[];
  /** By position. */
  readonly parameters: readonly ParameterDocs[];
  readonly diagnostics: Diagnostic[];
}

/** Assigns each tag in a method's comment to the method or to one of its parameters, `nodes`. */
export function readMethodComment(
  doc: Doc | undefined,
  nodes: readonly ts.ParameterDeclaration[],
  tool: string,
): SignatureDocs {
  const parameters = nodes.map((node): ParameterDocs => ({ docs: docsOf(node) }));
  const diagnostics: Diagnostic[] = [];
  const strays: [param: Tag, name: string, following: Tag[]][] = [];
  const ownTags: Tag[] = [];
  let returns = "";
  /** The tags of the last `@param`, which collects those that follow it. */
  let following: Tag[] | undefined;

  for (const tag of doc?.tags ?? []) {
    const forValue = CONSTRAINTS.has(tag.name) || tag.name === "default" || BINDING_TAGS.includes(tag.name);
    const [named, rest] = namedParameter(tag, nodes);
    if (/^(?:param|arg|argument)$/.test(tag.name)) {
      const { name, text } = splitNamedTag(tag.text);
      const [index, path] = locate(name.replaceAll("[]", "").split("."), nodes, parameters);
      following = [];
      parameters[index]?.docs.push({ node: tag.node, description: text, tags: following, path, source: tag });
      if (index < 0 && name !== "this") strays.push([tag, name, following]);
    } else if (named >= 0) {
      parameters[named]?.docs.push({ node: tag.node, description: "", tags: [{ ...tag, text: rest }] });
    } else if (/^returns?$/.test(tag.name)) {
      returns = withoutLinks(withoutType(tag.text).replace(/^-\s+/, ""));
      following = [];
    } else if (following && (forValue || lookalike(tag.name) || tag.inline)) {
      following.push(tag);
    } else if (forValue || tag.foreign || lookalike(tag.name)?.severity === "error") {
      const message = `${tag.foreign ?? `\`@${tag.name}\``} cannot apply to tool \`${tool}\` as a whole.`;
      const remedy = "Move it to a comment on the parameter, or after that parameter's `@param`.";
      diagnostics.push(diagnosticAtTag(tag, "error", message, remedy));
    } else {
      ownTags.push(tag);
    }
  }
  diagnostics.push(...strays.map((stray) => strayParam(...stray, tool, nodes)));
  const description = describe(doc?.description ?? "", ownTags);
  const exampleRequests = ownTags.flatMap(({ name, text }) => (name === "exampleRequest" && text) || []);
  return { description, returns, exampleRequests, parameters, diagnostics };
}

/** tsoa names the parameter in the tag, as in `@minimum age 18`. Gives its position, or -1, and the rest of the text. */
function namedParameter(tag: Tag, nodes: readonly ts.ParameterDeclaration[]): [index: number, rest: string] {
  const [, first, rest = ""] = /^(\S+)\s*(.*)$/s.exec(tag.text) ?? [];
  // In `@format email`, a lone word is the value, even if a parameter has that name.
  const needsValue = !tag.foreign && tag.name !== "uniqueItems";
  if (!(CONSTRAINTS.has(tag.name) || tag.foreign) || (needsValue && !/^\S+[ \t]+\S/.test(tag.text)))
    return [-1, ""];
  return [nodes.findIndex((node) => node.name.getText() === first), rest];
}

/** The parameter that `@param name` refers to. A destructured one matches by its properties, or by any unused name. */
function locate(
  path: string[],
  nodes: readonly ts.ParameterDeclaration[],
  parameters: ParameterDocs[],
): [index: number, path: string[]] {
  const [name = "", ...rest] = path;
  const named = nodes.findIndex((node, i) => (parameters[i]?.name ?? node.name.getText()) === name);
  if (named >= 0) return [named, rest];
  const holder = nodes.findIndex(
    ({ name: pattern }) =>
      ts.isObjectBindingPattern(pattern) &&
      pattern.elements.some((element) => (element.propertyName ?? element.name).getText() === name),
  );
  if (holder >= 0) return [holder, path];
  const free = nodes.findIndex((node, i) => !ts.isIdentifier(node.name) && !parameters[i]?.name);
  const parameter = parameters[free];
  if (parameter) parameter.name = name;
  return [free, rest];
}

function strayParam(
  tag: Tag,
  name: string,
  following: readonly Tag[],
  tool: string,
  nodes: readonly ts.ParameterDeclaration[],
): Diagnostic {
  const names = nodes
    .filter((node) => ts.isIdentifier(node.name))
    .map((node) => `\`${node.name.getText()}\``);
  return diagnosticAtTag(
    tag,
    following.some((each) => isEnforced(each.name)) ? "error" : "warning",
    `\`@param ${name}\` names no parameter of tool \`${tool}\`.`,
    names.length > 0 ? `Name one of ${names.join(", ")}, or remove the tag.` : "Remove the tag.",
  );
}
