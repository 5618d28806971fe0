import { mapValues } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import { readObject } from "../read/object.js";
import { namedProperties } from "../read/properties.js";
import type { Place } from "../read/read-context.js";
import { CustomType, documented, type Draft, type SchemaNode } from "../schema/model.js";
import type { DtoNote } from "./check-code.js";
import { renamedProperty } from "./derived-dto.js";
import { classOf, librariesOf } from "./dto-class.js";
import {
  dtoProperty,
  findRule,
  isCondition,
  isExcluded,
  isSettable,
  type DtoProperty,
} from "./dto-property.js";
import type { InputContext } from "./input-context.js";
import { constraintDocs, initializerDocs, isDiscriminant, shownKeywords } from "./property-docs.js";
import { propertyPlan } from "./property-plan.js";
import { reachClasses } from "./reach-classes.js";
import { rulesOf } from "./rules.js";
import { translate } from "./validator-keywords.js";
import { unenforcedApiConstraints, unenforcedOptions, unenforcedRules } from "./unenforced.js";

export type { InputContext };

/** Reads an object type that a model is to send, with the decorators and initialisers of the class behind it. */
export function readInputObject(
  context: InputContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const { checker, site, unenforced } = context;
  const renamed = renamedProperty(type, checker);
  if (renamed !== undefined) {
    const remedy = "Take the class itself, or derive the type with `Partial`, `Pick`, `Omit` or `&`.";
    return context.refuse(place, `renames \`${renamed}\` of a DTO, so its validators would not run`, remedy);
  }
  const isClassMember = ({ declarations = [] }: ts.Symbol) => declarations.some(ts.isClassElement);
  if (!type.getProperties().some(isClassMember)) return readObject(context, type, origin, place);

  const properties = namedProperties(context, type, origin).map((each) => dtoProperty(each, checker));
  const owner = classOf(type)?.valueDeclaration;
  unenforced.push(...properties.flatMap((property) => unenforcedApiConstraints(property, checker)));
  const libraries = librariesOf(properties, owner ? rulesOf(owner, checker) : []);
  const reached =
    libraries.length > 0 ? reachClasses(context, type, properties, libraries, place) : undefined;
  if (!reached || "obstacle" in reached) {
    if (reached) unenforced.push(...unenforcedRules(properties, reached.obstacle, place, checker));
    return withPropertyDocs(readObject(context, type, origin, place), properties, owner, checker);
  }

  const sent = properties.filter(
    (each) => isSettable(each, checker) && !isExcluded(each, owner ?? site, checker),
  );
  unenforced.push(...sent.flatMap((property) => unenforcedOptions(property, checker)));
  const note: DtoNote = { ...reached, ...propertyPlan(sent, !owner, checker), libraries };
  const symbols = sent.map((property) => property.symbol);
  const object = readObject(context, type, origin, place, symbols);
  const dto = new CustomType((format) => asDto(format(object), sent, note, checker));
  return withPropertyDocs(dto, properties, owner ?? place.root, checker);
}

/** Adds keywords to the properties of an object. If it has the initialisers of a class, `owner` stands for that. */
function withPropertyDocs(
  model: SchemaNode,
  all: readonly DtoProperty[],
  owner: ts.Node | undefined,
  checker: ts.TypeChecker,
): SchemaNode {
  const byName = new Map(all.map((property) => [property.symbol.name, property]));
  function annotate(schema: Draft, name: string): Draft {
    const property = byName.get(name);
    if (!property) return schema;
    const defaults = owner ? initializerDocs(property, checker) : [];
    const $shown = shownKeywords(property, checker);
    const $docs = [...defaults, ...constraintDocs(property, checker), ...(schema.$docs ?? [])];
    return { ...schema, $docs, ...($shown.length > 0 && { $shown }) };
  }
  const object = new CustomType((format) => {
    const draft = format(model);
    return draft.properties ? { ...draft, properties: mapValues(draft.properties, annotate) } : draft;
  });
  const initialized = all.filter(({ initializer }) => initializer).map(({ symbol }) => symbol.name);
  return documented(object, owner ? [{ node: owner, description: "", tags: [], initialized }] : []);
}

/** The schema of an object with its note, and with the properties required as the DTO's decorators have them. */
function asDto(
  { required = [], properties = {}, ...object }: Draft,
  sent: readonly DtoProperty[],
  note: DtoNote,
  checker: ts.TypeChecker,
): Draft {
  const isOffered = ({ symbol }: DtoProperty) => Object.hasOwn(properties, symbol.name);
  const namesOf = (keep: (property: DtoProperty) => boolean) =>
    sent.filter(keep).map(({ symbol }) => symbol.name);
  const names = namesOf(
    (each) => isOffered(each) && isRequired(each, required.includes(each.symbol.name), checker),
  );
  const withheld = namesOf((each) => !isOffered(each) && each.validators.length > 0);
  return {
    ...object,
    properties,
    ...(names.length > 0 && { required: names }),
    $dto: { ...note, ...(withheld.length > 0 && { withheld }) },
  };
}

function isRequired(property: DtoProperty, byType: boolean, checker: ts.TypeChecker): boolean {
  const { initializer, isOptionalByRule, inheritsOptional, rules, validators } = property;
  if (initializer) return byType && isDiscriminant(property, checker);
  if (isOptionalByRule) return false;
  if (byType || inheritsOptional || rules.some(isCondition)) return byType;
  // Without `@IsOptional()`, a validator refuses an absent value, whatever the `?` says.
  const isComputed = findRule(property, "Transform") && findRule(property, "Expose");
  return !isComputed && validators.some((rule) => translate(rule, checker)?.isExact);
}
