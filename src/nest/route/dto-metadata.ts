// What class-transformer will do to a value when the route's `ValidationPipe` hands it over.
import { cached } from "../../json/cached.js";
import { isObject } from "../../json/json.js";
import { metadataStorages, type MetadataStorage } from "../../output/class-transformer.js";

/** `TransformationType.PLAIN_TO_CLASS` */
const TO_CLASS = 0;

const storagesByType = new WeakMap<object, MetadataStorage[]>();

/** What the loaded copies of class-transformer have recorded for a class. */
function recorded<T>(
  type: unknown,
  find: (storage: MetadataStorage, type: object) => T | T[] | undefined,
): T[] {
  if (typeof type !== "function") return [];
  return cached(storagesByType, type, metadataStorages).flatMap((storage) => find(storage, type) ?? []);
}

/** The name that a request gives a property of a DTO, which `@Expose({ name })` may change. */
export function wireName(type: unknown, property: string): string {
  const [exposed] = recorded(type, (storage, target) => storage.findExposeMetadata(target, property));
  return (!exposed?.options?.toPlainOnly && exposed?.options?.name) || property;
}

/** A value with the properties of its DTOs, at any depth, under their names in a request. */
export function withWireNames(type: unknown, value: unknown): unknown {
  if (typeof type !== "function" || type === Object) return value;
  if (Array.isArray(value)) return value.map((item) => withWireNames(type, item));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([property, member]) => {
    const [nested] = recorded(type, (storage, target) => storage.findTypeMetadata(target, property));
    return [
      wireName(type, property),
      withWireNames(nested?.typeFunction?.({ object: value, property }), member),
    ] as const;
  });
  return Object.fromEntries(entries);
}

/** The `@Transform`s of a property as one function, if it has any. */
export function transformOf(type: unknown, key: string): ((value: unknown) => unknown) | undefined {
  const steps = recorded(type, (storage, target) => storage.findTransformMetadatas(target, key, TO_CLASS));
  if (steps.length === 0) return undefined;
  return (sent) =>
    steps.reduce(
      (value, step) => step.transformFn({ value, key, obj: { [key]: sent }, type: TO_CLASS, options: {} }),
      sent,
    );
}
