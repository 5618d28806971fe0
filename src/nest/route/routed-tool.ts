// A controller's method as a tool that sends a request to its route.
import { createParamDecorator, type ExecutionContext } from "@nestjs/common";
import { isFromModel, type Binding } from "../../arguments/generated-format.js";
import { lazyParser, type LazyParser } from "../../arguments/lazy-parser.js";
import type { ArgumentSchema } from "../../arguments/parsed-arguments.js";
import type { ExecutableTool } from "../../call/call.js";
import type { ToolAnnotations } from "../../call/tool-definition.js";
import type { NestMethod } from "../nest-method.js";
import { exchangeOf, TOOL_METHOD } from "./exchange.js";
import { routeInput, type RouteInput } from "./route-input.js";
import type { Route } from "./route.js";
import { routedCallOf, type Attempt, type RoutedTool } from "./routed-call.js";
import { operationText } from "./swagger.js";

const HINTS: Readonly<Record<string, ToolAnnotations>> = {
  GET: { readOnly: true },
  HEAD: { readOnly: true },
  PUT: { idempotent: true },
  DELETE: { destructive: true, idempotent: true },
};

/** Gives a parameter without a decorator what the call has for it. In any other request it stays `undefined`. */
const Supplied = createParamDecorator(
  (index: number, context: ExecutionContext) => exchangeOf(context)?.supplied[index],
);
/** The positions of those parameters by class and method, for a class that a second application uses again. */
const SUPPLIED = "toolcrib:supplied";

/** Makes the tool for a route. It must run before Nest reads the method's parameters for its router. */
export function routedTool(found: NestMethod, route: Route, hasSharedPipes: boolean): RoutedTool {
  const { tool: own, handler, method, parameters } = found;
  const { output: _envelopeMayDiffer, description, annotations, ...rest } = own.definition;
  const generated = own.parser.schema ?? rest;
  const input = routeInput(generated, parameters, route, handler);
  // A tool that says it destroys is not read-only, whatever its verb, and the other way round.
  const hints = (annotations?.readOnly ?? annotations?.destructive) ? undefined : HINTS[route.verb];
  Reflect.defineMetadata(TOOL_METHOD, method, handler);
  const tool: ExecutableTool = {
    ...own,
    definition: {
      ...rest,
      description: description || operationText(handler) || `${route.verb} ${route.paths[0]?.text}`,
      parameters: input.parameters,
      ...((hints ?? annotations) && { annotations: { ...hints, ...annotations } }),
    },
    parser: routeParser(generated, input, hasSharedPipes),
    options: withRouteParameters(own.options),
    shape: own.shape?.loose,
    admit: (json, call) => routedCallOf(call.options.data).admit(json, call),
    bind: (args, context) => [routedCallOf(context.data).bind(args, context)],
    invoke: ([attempt], _call, context) => (attempt as Attempt).run(context.signal),
  };
  return { tool, route, input, supplied: supplyUndecorated(found) };
}

/** The model's JSON goes into the request as it is: defaults and transforms are the work of the route's pipes. */
function routeParser(generated: ArgumentSchema, input: RouteInput, hasSharedPipes: boolean): LazyParser {
  const { check, conversions, soleName } = generated;
  const { parameters, unchecked, fields } = input;
  const schema = { parameters, unchecked, soleName, isGenerated: true, fillsDefaults: false };
  const hasOwnPipes = fields.some(
    ({ place, parameter }) =>
      parameter && (parameter.metadata.schema ?? (place !== "param" && parameter.pipes.length > 0)),
  );
  if (!check || hasSharedPipes || hasOwnPipes) return lazyParser(schema);
  // No pipe would run the validators of a DTO, so they run here.
  const refuseOnly: ArgumentSchema["check"] = async (valid, graph) => {
    const checked = await check(valid, graph);
    return checked.ok ? { ...valid, value: valid.json } : checked;
  };
  return lazyParser({ ...schema, conversions, check: refuseOnly });
}

/** A `needsApproval` predicate takes the method's parameters, and not the text that stands for them in a request. */
function withRouteParameters(options: ExecutableTool["options"]): ExecutableTool["options"] {
  const { needsApproval } = options;
  if (typeof needsApproval !== "function") return options;
  return {
    ...options,
    async needsApproval(attempt) {
      const params = await (attempt as Attempt).parameters();
      return params !== undefined && needsApproval.apply(options, params);
    },
  };
}

function supplyUndecorated({ owner, method, parameters }: NestMethod): (Binding | undefined)[] {
  const earlier = (Reflect.getMetadata(SUPPLIED, owner, method) ?? []) as unknown[];
  const supplied = parameters.map(({ binding, isDecorated }, index) => {
    if (isFromModel(binding) || (isDecorated && !earlier[index])) return undefined;
    if (!isDecorated) Supplied(index)(owner.prototype as object, method, index);
    return binding;
  });
  Reflect.defineMetadata(SUPPLIED, supplied, owner, method);
  return supplied;
}
