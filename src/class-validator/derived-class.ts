import { cached } from "../json/cached.js";
import type { Constructor, DtoPlan, Validator } from "./plan.js";

const classes = new WeakMap<DtoPlan, Constructor>();

/** A class that has the validators of a derived type such as `Partial<Dto>`, made as Nest's `PartialType` makes one. */
export function derivedClassOf(plan: DtoPlan, validator: Validator): Constructor {
  return cached(classes, plan, () => {
    const target = class DerivedDto {};
    const storage = validator.getMetadataStorage();
    for (const part of plan.parts ?? []) {
      for (const rule of storage.getTargetValidationMetadatas(part.class(), "", false, false))
        if (part.keys.includes(rule.propertyName)) storage.addValidationMetadata({ ...rule, target });
    }
    const constraints = [(_object: unknown, value: unknown) => value !== undefined];
    for (const propertyName of plan.unset ?? [])
      storage.addValidationMetadata({ type: "conditionalValidation", target, propertyName, constraints });
    return target;
  });
}
