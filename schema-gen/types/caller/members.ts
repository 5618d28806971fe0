import type { Binding } from "../../../src/arguments/generated-format.js";
import type { ts } from "../../compiler.js";
import type { DeclaredParameter } from "../declared-parameters.js";
import { hiddenMembers } from "../hidden/members.js";
import { NO_SCOPE } from "../origins/origin.js";
import { propertyOrigins } from "../origins/projections.js";
import type { Tracer } from "../origins/tracer.js";
import { isCarriedOver } from "../read/mapped-property.js";
import { hasInitializer, isOptional } from "../read/properties.js";
import { isInjected } from "./injected.js";

/** The direct properties of an object parameter that the caller supplies: `Injected` ones, and required hidden ones. */
export function suppliedProperties(tracer: Tracer, { type, origins }: DeclaredParameter): ts.Symbol[] {
  const { checker } = tracer;
  const object = checker.getNonNullableType(type);
  const hidden = hiddenMembers(checker, object).members;
  return object.getProperties().filter((property) => {
    const written = propertyOrigins(tracer, origins, property.name) ?? [];
    const declared = isCarriedOver(property)
      ? tracer.traceDeclared(property.declarations?.[0], NO_SCOPE)
      : [];
    if (isInjected(written) || isInjected(declared)) return true;
    const needsValue = !isOptional(property, checker.getTypeOfSymbol(property)) && !hasInitializer(property);
    return needsValue && hidden.get(property.name)?.reason === "tagged";
  });
}

/** The part of a binding that lists `properties`. */
export function membersBinding(checker: ts.TypeChecker, properties: ts.Symbol[]): Pick<Binding, "members"> {
  const members = properties.map((property) => ({
    name: property.name,
    ...(isOptional(property, checker.getTypeOfSymbol(property)) && { optional: true as const }),
  }));
  return members.length > 0 ? { members: members.sort((a, b) => (a.name < b.name ? -1 : 1)) } : {};
}
