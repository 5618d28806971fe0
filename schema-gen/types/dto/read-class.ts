import { mapValues } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { lenient } from "../docs/doc.js";
import type { TypeSyntax } from "../origins/origin.js";
import { readObject } from "../read/object.js";
import { namedProperties } from "../read/properties.js";
import type { Place, ReadContext } from "../read/read-context.js";
import { CustomType, documented, type Draft, type SchemaNode } from "../schema/model.js";
import type { DtoNote } from "./check-code.js";
import { classOf, librariesOf, propertyPlan, reachClass } from "./dto-class.js";
import { dtoProperty, findRule, isExcluded, isSettable, type DtoProperty } from "./dto-property.js";
import { constraintDocs, initializerDocs, isDiscriminant } from "./property-docs.js";
import { rulesOf } from "./rules.js";
import { translate } from "./validator-keywords.js";
import { unenforcedApiConstraints, unenforcedOptions, unenforcedRules } from "./warnings.js";

/** The context for reading a tool's input. */
export interface InputContext extends ReadContext {
  /** The class, function or `schemaOf` argument whose file gets the generated code. */
  readonly site: ts.Node;
  /** Warnings about declared constraints that cannot be kept. */
  readonly unenforced: Diagnostic[];
}

/** Reads an object type that a model is to send, with the decorators and initialisers of the class behind it. */
export function readInputObject(
  context: InputContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const { checker, tracer, site, unenforced } = context;
  const isClassMember = ({ declarations = [] }: ts.Symbol) => declarations.some(ts.isClassElement);
  if (!type.getProperties().some(isClassMember)) return readObject(context, type, origin, place);

  const symbol = classOf(type);
  const properties = namedProperties(context, type, origin).map((each) => dtoProperty(each, checker));
  const owner = symbol?.valueDeclaration;
  unenforced.push(...properties.flatMap((property) => unenforcedApiConstraints(property, checker)));
  const annotated = (model: SchemaNode) => withPropertyDocs(model, properties, owner, checker);
  const libraries = librariesOf(properties, owner ? rulesOf(owner, checker) : []);
  const reached =
    libraries.length > 0 ? reachClass(tracer.program, symbol, libraries, site, place) : undefined;
  if (!reached || "obstacle" in reached) {
    if (reached) unenforced.push(...unenforcedRules(properties, owner, reached.obstacle, place, checker));
    return annotated(readObject(context, type, origin, place));
  }

  const sent = properties.filter(
    (each) => isSettable(each, checker) && !isExcluded(each, owner ?? site, checker),
  );
  unenforced.push(...properties.flatMap((property) => unenforcedOptions(property, checker)));
  const note: DtoNote = { ...reached, ...propertyPlan(sent, checker), libraries };
  const symbols = sent.map((property) => property.symbol);
  const object = readObject(context, type, origin, place, symbols);
  return annotated(new CustomType((format) => ({ ...asDto(format(object), sent, checker), $dto: note })));
}

/** Adds keywords to the properties of an object and, if it is an instance of the class `owner`, defaults. */
function withPropertyDocs(
  model: SchemaNode,
  all: readonly DtoProperty[],
  owner: ts.Node | undefined,
  checker: ts.TypeChecker,
): SchemaNode {
  const docsOf = (property: DtoProperty) => [
    ...(owner ? initializerDocs(property, checker) : []),
    ...constraintDocs(property, checker),
  ];
  const byName = new Map(all.map((property) => [property.symbol.name, docsOf(property)]));
  const object = new CustomType((format) => {
    const draft = format(model);
    const properties = mapValues(draft.properties ?? {}, (schema, name) => ({
      ...schema,
      $docs: [...(byName.get(name) ?? []), ...(schema.$docs ?? [])],
    }));
    return draft.properties ? { ...draft, properties } : draft;
  });
  const initialized = all.filter(({ initializer }) => initializer).map(({ symbol }) => symbol.name);
  return documented(object, owner ? [{ node: owner, description: "", tags: [], initialized }] : []);
}

/** The schema of an object, with the properties required and typed as the DTO's decorators have them. */
function asDto(
  { required = [], ...object }: Draft,
  sent: readonly DtoProperty[],
  checker: ts.TypeChecker,
): Draft {
  const properties = { ...object.properties };
  const offered = sent.filter(({ symbol }) => Object.hasOwn(properties, symbol.name));
  for (const { symbol, transforms } of offered) {
    const split = transforms.find((transform) => transform.kind === "delimited");
    if (!split) continue;
    const note = `One string, with the values separated by ${JSON.stringify(split.separator)}.`;
    const docs = [
      { node: split.rule.node, description: "", tags: [], note },
      ...(properties[symbol.name]?.$docs ?? []),
    ];
    properties[symbol.name] = { type: "string", $docs: lenient(docs) };
  }
  const names = offered
    .filter((property) => isRequired(property, required.includes(property.symbol.name), checker))
    .map(({ symbol }) => symbol.name);
  return { ...object, properties, ...(names.length > 0 && { required: names }) };
}

function isRequired(property: DtoProperty, byType: boolean, checker: ts.TypeChecker): boolean {
  const { initializer, inheritsOptional, validators } = property;
  const conditions = ["IsOptional", "ValidateIf"].flatMap((name) => findRule(property, name) ?? []);
  if (initializer) return byType && isDiscriminant(property, checker);
  if (conditions.some(({ isCertain }) => isCertain)) return false;
  if (byType || inheritsOptional || conditions.length > 0) return byType;
  // Without `@IsOptional()`, a validator refuses an absent value, whatever the `?` says.
  const isComputed = property.transforms.length > 0 && findRule(property, "Expose");
  return !isComputed && validators.some((rule) => translate(rule, checker)?.isExact);
}
