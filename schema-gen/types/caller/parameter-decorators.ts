// A web framework's parameter decorator says who supplies the value: the client, or the request that it came with.
import type { ts } from "../../compiler.js";
import { resolvedDecorators, withWrapped, type Decorator } from "../decorators.js";

/** The decorators of Nest, tsoa, routing-controllers and TypeGraphQL for what the client sends. For a tool, the model does. */
const FROM_CLIENT =
  /^(?:Body(?:Prop|Param)?|Params?|Path|Query(?:Params?)?|Queries|Args?|Payload|MessageBody)$/;
/** Their decorators for the request itself, and Nest's function that makes one. */
const FROM_REQUEST =
  /^(?:Req|Request(?:Prop)?|Res|Response|Next|Headers?|HeaderParams?|Ip|HostParam|RawBody|Ctx|Context|ConnectedSocket|Inject\w*|createParamDecorator)$/;
/** The last resort for a decorator whose code says nothing. A wrong match only keeps a value from the model. */
const ABOUT_CALLER = /User|Auth|Session|Tenant|Current|Transaction|Principal|Cookie/;

type Source = "client" | "request";

/** The decorator that gives a parameter its value from the request, such as `@CurrentUser()`. */
export function requestDecorator(node: ts.Node, checker: ts.TypeChecker): Decorator | undefined {
  const decorators = resolvedDecorators(node, checker);
  return (
    decorators.find((each) => sourceOf(each, checker) === "request") ??
    (hasClientDecorator(node, checker) ? undefined : decorators.find(({ name }) => ABOUT_CALLER.test(name)))
  );
}

/** Whether a parameter has a decorator such as `@Body()`. */
export function hasClientDecorator(node: ts.Node, checker: ts.TypeChecker): boolean {
  return resolvedDecorators(node, checker).some((each) => sourceOf(each, checker) === "client");
}

function sourceOf(decorator: Decorator, checker: ts.TypeChecker): Source | undefined {
  for (const { name, declaration } of withWrapped(decorator, checker)) {
    // A package's declarations keep the signature that `createParamDecorator` returns.
    const [signature] = declaration ? checker.getTypeAtLocation(declaration).getCallSignatures() : [];
    if (signature?.parameters[0]?.name === "dataOrPipes" || FROM_REQUEST.test(name)) return "request";
    if (FROM_CLIENT.test(name)) return "client";
  }
  return undefined;
}
