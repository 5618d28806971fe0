import type { ts } from "../../compiler.js";
import { isHiddenFromApi } from "../dto/api-property.js";
import { isDependency } from "../type-facts.js";
import { isSpare, isTooDeep, TOO_DEEP } from "./prisma.js";
import { placeOf } from "./properties.js";
import type { Place, ReadContext } from "./read-context.js";
import { isReadOnly, readerOf } from "./read-only.js";
import { locationOf, REQUIRED_BUT_HIDDEN } from "./refusals.js";

/** A property of an object that a model is to send. */
interface Candidate {
  readonly owner: ts.Type;
  readonly symbol: ts.Symbol;
  readonly required: boolean;
  /** Whether it is required, and nothing else gives it a value. */
  readonly needsValue: boolean;
  /** Whether a tag such as `@internal` hides it. */
  readonly isTagged: boolean;
}

/** Whether a property of the object at `place` is not the model's to send. Reports one that the method would miss. */
export function isWithheld(context: ReadContext, candidate: Candidate, place: Place): boolean {
  const { checker } = context;
  const { owner, symbol, required, needsValue, isTagged } = candidate;
  const here = placeOf(symbol, place);
  const isDirect = place.path === "";
  if (isDirect && place.parameter?.binding.members?.some(({ name }) => name === symbol.name)) return true;
  if (!required && isSpare(here)) return true;
  if (!required && isTooDeep(here)) {
    context.leaveOut(here, TOO_DEEP);
    return true;
  }
  if (isTagged) {
    // A library's type cannot be mended, so an optional value that holds it is left out.
    const kind =
      here.declaration && isDependency(here.declaration.getSourceFile()) ? "unsendable" : undefined;
    if (needsValue) context.refuse(here, ...REQUIRED_BUT_HIDDEN, kind);
    return true;
  }
  if (!isReadOnly(checker, owner, symbol, required)) return !required && isHiddenFromApi(symbol, checker);
  const reader = needsValue && isDirect && readerOf(place.root, symbol.name, checker);
  if (reader) {
    const cause = `is read-only or the database's, so it is not offered, but the method reads it (${locationOf(reader)})`;
    context.refuse(here, cause, "Take it as a parameter of its own, or tag it `/** @fromModel */`.");
  } else if (needsValue) context.leaveOut(here, "is read-only");
  return true;
}
