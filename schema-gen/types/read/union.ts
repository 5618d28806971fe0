import {
  BooleanType,
  CustomType,
  LiteralType,
  NullType,
  UnionType,
  type SchemaNode,
} from "../schema/model.js";

/** The union of `members`, with its literals gathered in one `enum`. */
export function unionOf(members: SchemaNode[]): SchemaNode {
  const isBoolean = (model: SchemaNode) =>
    model instanceof LiteralType && typeof model.getValue() === "boolean";
  const bothBooleans = new Set(members.filter(isBoolean).map((model) => model.getId())).size === 2;
  const models = members.map((model) => (bothBooleans && isBoolean(model) ? new BooleanType() : model));
  const literals = models.filter((model) => model instanceof LiteralType);
  const isListed = (model: SchemaNode): boolean => model instanceof LiteralType || model instanceof NullType;
  if (literals.length === 0 || models.every(isListed)) return new UnionType(models).normalize();
  // The formatter would give each literal its own schema, and would drop the literals of `"a" | (string & {})`.
  const listed = new CustomType((format) => format(new UnionType(literals).normalize()));
  return new UnionType(models.map((model) => (model instanceof LiteralType ? listed : model))).normalize();
}
