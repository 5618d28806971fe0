import { ts } from "../../compiler.js";
import { docsOf } from "../docs/doc.js";
import { hasHidingTag } from "../hidden/marks.js";
import type { Choice } from "../origins/match.js";
import { withKeywords, type SchemaNode } from "../schema/model.js";

/** `model`, with a note such as "0 = Low, 1 = High" if `choices` hold members of a numeric enum. */
export function withEnumNames(model: SchemaNode, choices: readonly Choice[]): SchemaNode {
  const entries = choices.flatMap(({ type }) => {
    const member = type.isNumberLiteral() ? memberOf(type) : undefined;
    if (!member || !type.isNumberLiteral()) return [];
    const comment = docsOf(member)[0]?.description.replace(/\.$/, "");
    const name = "text" in member.name ? member.name.text : member.name.getText();
    return [`${type.value} = ${name}${comment ? ` (${comment})` : ""}`];
  });
  return entries.length > 0 ? withKeywords(model, { $note: `${[...new Set(entries)].join(", ")}.` }) : model;
}

/** `members` without the enum members that are tagged `@internal`, `@hidden` or `@ignore`, unless that leaves none. */
export function withoutHiddenEnumMembers(members: ts.Type[]): ts.Type[] {
  const offered = members.filter((type) => !(type.flags & ts.TypeFlags.EnumLiteral && isHiddenMember(type)));
  return offered.length > 0 ? offered : members;
}

function isHiddenMember({ symbol }: ts.Type): boolean {
  return (symbol.flags & ts.SymbolFlags.EnumMember) !== 0 && hasHidingTag(symbol);
}

function memberOf(type: ts.Type): ts.EnumMember | undefined {
  const node = type.getSymbol()?.declarations?.[0];
  // The only member of an enum has the enum's symbol.
  return node && ts.isEnumDeclaration(node)
    ? node.members[0]
    : node && ts.isEnumMember(node)
      ? node
      : undefined;
}
