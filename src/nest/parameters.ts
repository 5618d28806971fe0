// What Nest's parameter decorators mean on a tool method.
import type { ArgumentMetadata, ExecutionContext, Type } from "@nestjs/common";
import { isFromModel, type Binding } from "../arguments/generated-format.js";
import type { StandardSchema } from "../arguments/validate/standard-schema.js";
import { requestOf, responseOf } from "./platform.js";

/** One entry of Nest's metadata, whose key is `kind:index`. */
interface Decorated {
  readonly index: number;
  readonly data?: string;
  readonly pipes?: readonly object[];
  readonly schema?: StandardSchema;
  /** Set by `createParamDecorator`. */
  readonly factory?: (data: unknown, context: ExecutionContext) => unknown;
}

/** The part of a request that carries a value of the model's. */
export type Place = "body" | "query" | "param";

/** `@Body()`, `@Query()` and `@Param()`, by their number in Nest's `RouteParamtypes`. */
const PLACES: Readonly<Record<string, Place>> = { 3: "body", 4: "query", 5: "param" };

/** What each of Nest's decorators reads, by the same number. Pipes may change a value in place, so they get a copy. */
const READERS: Readonly<Record<string, (context: ExecutionContext) => unknown>> = {
  0: requestOf,
  1: responseOf,
  3: (context) => structuredClone(requestOf(context).body),
  4: (context) => structuredClone(requestOf(context).query),
  5: (context) => ({ ...requestOf(context).params }),
  6: (context) => requestOf(context).headers,
  7: (context) => requestOf(context).session,
  10: (context) => requestOf(context).hosts,
  11: (context) => requestOf(context).ip,
};
const HEADERS = "6";

/** One parameter of a tool method. */
export interface Parameter {
  readonly binding: Binding;
  /** What its pipes are told. `data` is the name in its decorator, and `schema` is the option of Nest 12. */
  readonly metadata: ArgumentMetadata & { readonly schema?: StandardSchema | undefined };
  readonly pipes: readonly object[];
  readonly isDecorated: boolean;
  /** Absent unless it has `@Body()`, `@Query()` or `@Param()`. */
  readonly place: Place | undefined;
  /** Whether Nest passes its value through pipes. */
  readonly isPiped: boolean;
  /** The value that its decorator stands for, before any pipe. */
  readonly read: ((context: ExecutionContext) => unknown) | undefined;
}

/** The parameters of a method. Throws if the model would fill one that a decorator takes from the request. */
export function parametersOf(owner: Type, method: string, bindings: readonly Binding[]): Parameter[] {
  const entries = Object.entries(
    (Reflect.getMetadata("__routeArguments__", owner, method) ?? {}) as Record<string, Decorated>,
  );
  const types = (Reflect.getMetadata("design:paramtypes", owner.prototype as object, method) ?? []) as Type[];
  return bindings.map((binding, index) => {
    const [key, decorated] = entries.find(([, entry]) => entry.index === index) ?? [];
    const kind = key?.split(":")[0] ?? "";
    const place = PLACES[kind];
    if (decorated && !place && isFromModel(binding)) {
      throw new TypeError(
        `Parameter ${binding.name ?? index} of ${owner.name}.${method} has a decorator that reads the request, but the model would fill it in. Declare its type as Injected<…>.`,
      );
    }
    const { data, pipes = [], schema, factory } = decorated ?? {};
    const metadata = {
      type: place ?? (decorated ? "custom" : "body"),
      metatype: types[index],
      data: decorated || binding.from !== "property" ? data : binding.name,
      schema,
    } as const;
    return {
      binding,
      metadata,
      pipes,
      isDecorated: decorated !== undefined,
      place,
      isPiped: (place ?? factory) !== undefined,
      read: factory ? (context) => factory(data, context) : readerOf(kind, data),
    };
  });
}

function readerOf(kind: string, name: string | undefined): Parameter["read"] {
  const read = READERS[kind];
  if (!read || !name) return read;
  const key = kind === HEADERS ? name.toLowerCase() : name;
  return (context) => (read(context) as Record<string, unknown> | undefined)?.[key];
}
