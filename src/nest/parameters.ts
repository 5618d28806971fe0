// What Nest's parameter decorators mean on a tool method.
import type { ArgumentMetadata, ExecutionContext, Type } from "@nestjs/common";
import type { Binding } from "../arguments/generated-format.js";

/** One entry of Nest's metadata, whose key is `type:index`. */
interface Decorated {
  readonly index: number;
  readonly data?: string;
  readonly pipes?: readonly object[];
  /** Set by `createParamDecorator`. */
  readonly factory?: (data: unknown, context: ExecutionContext) => unknown;
}

interface HttpRequest {
  readonly headers: Record<string, unknown>;
  readonly session?: unknown;
  readonly ip?: unknown;
}

/** The decorators whose value is the model's on a tool, by their number in Nest's `RouteParamtypes`. */
const FROM_MODEL: Readonly<Record<string, ArgumentMetadata["type"]>> = { 3: "body", 4: "query", 5: "param" };

/** `@Req()`, `@Headers()`, `@Session()` and `@Ip()`, likewise. */
const FROM_REQUEST: Readonly<Record<string, (request: HttpRequest, key?: string) => unknown>> = {
  0: (request) => request,
  6: ({ headers }, key) => (key ? headers[key.toLowerCase()] : headers),
  7: ({ session }) => session,
  11: ({ ip }) => ip,
};

/** One parameter of a tool method. */
export interface Parameter {
  readonly binding: Binding;
  readonly metadata: ArgumentMetadata;
  readonly pipes: readonly object[];
  /** Gives an `Injected` parameter the value that its decorator stands for. */
  readonly supply?: ((context: ExecutionContext) => unknown) | undefined;
}

/** Whether the model gives a parameter its value. */
export function isFromModel({ from }: Binding): boolean {
  return from === "property" || from === "arguments" || from === "rest";
}

/** The parameters of a method. Throws if the model would fill one that a decorator takes from the request. */
export function parametersOf(owner: Type, method: string, bindings: readonly Binding[]): Parameter[] {
  const entries = Object.entries(
    (Reflect.getMetadata("__routeArguments__", owner, method) ?? {}) as Record<string, Decorated>,
  );
  const types = (Reflect.getMetadata("design:paramtypes", owner.prototype as object, method) ?? []) as Type[];
  return bindings.map((binding, index) => {
    const [key, decorated] = entries.find(([, entry]) => entry.index === index) ?? ["3", undefined];
    const kind = key.split(":")[0] ?? "";
    const {
      data = binding.from === "property" ? binding.name : undefined,
      pipes = [],
      factory,
    } = decorated ?? {};
    const type = FROM_MODEL[kind];
    if (!type && isFromModel(binding)) {
      throw new TypeError(
        `Parameter ${binding.name ?? index} of ${owner.name}.${method} has a decorator that reads the request, but the model would fill it in. Declare its type as Injected<…>.`,
      );
    }
    const read = FROM_REQUEST[kind];
    const supply = factory
      ? (context: ExecutionContext): unknown => factory(data, context)
      : read && ((context: ExecutionContext): unknown => read(context.switchToHttp().getRequest(), data));
    return { binding, pipes, supply, metadata: { type: type ?? "custom", metatype: types[index], data } };
  });
}
