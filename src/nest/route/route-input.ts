// The arguments of a routed tool: their schema, and where in the request each one goes.
import { isFromModel, type GeneratedInput } from "../../arguments/generated-format.js";
import { embedSchemas } from "../../arguments/standard/embed-schemas.js";
import { atPointer, toPointer } from "../../json/json-pointer.js";
import { copyJson, isObject, type JsonSchema } from "../../json/json.js";
import type { Parameter, Place } from "../parameters.js";
import { variablesOf } from "./path-template.js";
import type { Route } from "./route.js";
import { withPipes, type Property } from "./standard-pipes.js";
import { apiParameters, documentedType, withApiDocs, type ApiParameter } from "./swagger.js";

/** One value that the model sends. */
export interface Field {
  /** Its property in the arguments. Absent if it is the arguments themselves. */
  readonly key: string | undefined;
  readonly place: Place;
  /** Its name in that place. Absent if it is all that the place holds. */
  readonly name: string | undefined;
  /** Absent for a value that only the route's path or its documentation names. */
  readonly parameter?: Parameter;
}

/** What a routed tool takes. */
export interface RouteInput extends Pick<GeneratedInput, "parameters" | "unchecked"> {
  readonly fields: readonly Field[];
}

/** Completes the generated input of a method with what Nest's metadata says. */
export function routeInput(
  generated: GeneratedInput,
  parameters: readonly Parameter[],
  route: Route,
  handler: object,
): RouteInput {
  const { input, fields: declared } = withOwnSchemas(generated, parameters.flatMap(fieldOf));
  const root = new Root(input.parameters);
  const docsOf = (place: Place, name: string | undefined): ApiParameter | undefined =>
    apiParameters(handler, place).find((each) => each.name === name);

  const variables = variablesOf(route.paths);
  const fields = declared.filter((field) => {
    const { key, place, name } = field;
    // The method gets nothing for a variable that its path lacks.
    const isInVain = place === "param" && name !== undefined && !variables.some((each) => each.name === name);
    return isInVain && key !== undefined ? root.remove(key) : complete(root, field, docsOf(place, name));
  });
  const named = [
    ...variables.map(({ name, isOptional }) => ["param", name, !isOptional] as const),
    ...apiParameters(handler, "query").map(
      ({ name, required }) => ["query", name, required !== false] as const,
    ),
  ];
  for (const [place, name, isRequired] of named) {
    const docs = docsOf(place, name);
    const holder = fields.find((field) => field.place === place && root.holds(field, name));
    if (!holder) {
      // No parameter takes it, but a guard, an interceptor or `@Req()` may read it.
      const key = root.freeKey(name === "*" ? "path" : name, place);
      root.set(key, withApiDocs({ schema: documentedType(docs), isRequired }, docs));
      fields.push({ key, place, name });
    } else if (holder.key === undefined && holder.name === undefined) {
      root.set(name, withApiDocs(root.get(name), docs));
    } else if (place === "param" && holder.key !== undefined) {
      root.set(holder.key, { ...root.get(holder.key), isRequired });
    }
  }
  return { parameters: root.toSchema(), unchecked: input.unchecked, fields };
}

function fieldOf(parameter: Parameter): Field[] {
  const { binding, place, metadata } = parameter;
  if (!isFromModel(binding)) return [];
  if (!place)
    throw new TypeError(`its parameter ${binding.name} has no @Param, @Query or @Body. Give it one`);
  const key = binding.from === "arguments" ? undefined : (binding.key ?? binding.name);
  return [{ key, place, name: metadata.data || undefined, parameter }];
}

/** Puts in the schemas of Nest 12's `{ schema }`. A sole object becomes the arguments themselves, as a declared one does. */
function withOwnSchemas(
  generated: GeneratedInput,
  fields: Field[],
): { input: GeneratedInput; fields: Field[] } {
  const uses = fields.flatMap(({ key, parameter }) => {
    const schema = parameter?.metadata.schema;
    return schema
      ? [[toPointer(key === undefined ? [] : ["properties", key]), { schema: () => schema }] as const]
      : [];
  });
  const [first] = uses;
  if (!first) return { input: generated, fields };
  const alone = fields.length === 1 && embedSchemas({ parameters: {} }, { "": first[1] });
  return alone && alone.parameters.type === "object"
    ? { input: alone, fields: fields.map((field) => ({ ...field, key: undefined })) }
    : { input: embedSchemas(generated, Object.fromEntries(uses)), fields };
}

/** Adds what a parameter's pipes and documentation say. False if the model need not be asked for it. */
function complete(
  root: Root,
  { key, place, name, parameter }: Field,
  docs: ApiParameter | undefined,
): boolean {
  if (key === undefined || !parameter) return true;
  let property = root.get(key);
  const outcome = parameter.metadata.schema?.["~standard"].validate(undefined);
  if (outcome instanceof Promise) outcome.catch(() => undefined);
  else if (outcome) property = { ...property, isRequired: outcome.issues !== undefined };
  else if (place !== "body" && isUntyped(property.schema)) {
    // The path says more about `@Param() params: any` than its type does.
    if (place === "param" && name === undefined) return root.remove(key);
    const type = name === undefined ? { type: "object" } : documentedType(docs);
    property = { schema: { ...type, ...property.schema }, isRequired: false };
  }
  root.set(key, withPipes(withApiDocs(property, docs), parameter.pipes));
  return true;
}

function isUntyped(schema: JsonSchema): boolean {
  return ["type", "anyOf", "oneOf", "allOf", "$ref", "enum", "const"].every(
    (keyword) => !(keyword in schema),
  );
}

/** The schema of the arguments, while its properties are being edited. */
class Root {
  readonly #schema: JsonSchema;
  readonly #properties: Map<string, JsonSchema>;
  readonly #required: Set<string>;

  constructor(schema: JsonSchema) {
    const { required = [], ...rest } = copyJson(schema);
    this.#schema = rest;
    this.#properties = new Map(Object.entries((rest.properties ?? {}) as Record<string, JsonSchema>));
    this.#required = new Set(required as string[]);
  }

  get(key: string): Property {
    return { schema: this.#properties.get(key) ?? {}, isRequired: this.#required.has(key) };
  }

  set(key: string, { schema, isRequired }: Property): void {
    this.#properties.set(key, schema);
    if (isRequired) this.#required.add(key);
    else this.#required.delete(key);
  }

  remove(key: string): false {
    this.#properties.delete(key);
    this.#required.delete(key);
    return false;
  }

  /** `name`, or if that is taken, the name with its place. */
  freeKey(name: string, place: Place): string {
    return this.#properties.has(name)
      ? this.freeKey(`${place === "param" ? "path" : place}_${name}`, place)
      : name;
  }

  /** Whether a field gives the value of this name in its place. */
  holds({ key, name: own }: Field, name: string): boolean {
    if (own !== undefined) return own === name;
    let schema: unknown = key === undefined ? this.#schema : this.#properties.get(key);
    if (isObject(schema) && typeof schema.$ref === "string")
      schema = atPointer(this.#schema, schema.$ref.slice(1));
    return isObject(schema) && isObject(schema.properties) && Object.hasOwn(schema.properties, name);
  }

  toSchema(): JsonSchema {
    const required = this.#required.size > 0 && { required: [...this.#required] };
    return { ...this.#schema, properties: Object.fromEntries(this.#properties), ...required };
  }
}
