// What the build needs to know of a Nest controller. The rest is read from Nest's metadata, in `toolcrib/nest`.
import { isFromModel } from "../../../src/arguments/generated-format.js";
import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { DeclaredParameter } from "../declared-parameters.js";
import { resolvedDecorators, type Decorator } from "../decorators.js";
import { paragraphs } from "../docs/description.js";
import { optionsOf, valueOf } from "../dto/decorator-arguments.js";
import { swaggerDecoratorsOf } from "../dto/rules.js";
import type { Tracer } from "../origins/tracer.js";
import type { Parameter } from "../parameters.js";
import { asSent } from "./pipe-input.js";

const VERBS = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Search", "Sse"];
const FROM_CLIENT = ["Param", "Query", "Body"];

const UPLOAD = [
  "takes an upload, which a model cannot send",
  "Remove @tool, or put it on a method that takes the file's URL or id.",
] as const;
const NO_DATA = "Remove @tool, or put it on a method that returns the data.";

/** The decorators that a tool cannot have: the cause and the remedy. */
const REFUSED = new Map<string, readonly [string, string]>([
  ["UploadedFile", UPLOAD],
  ["UploadedFiles", UPLOAD],
  ["RawBody", ["takes the raw body, but a model sends JSON", "Take it with `@Body()`, or remove @tool."]],
  ["Next", ["passes the request on to another handler", NO_DATA]],
  ["Sse", ["answers with a stream of events that need not end", NO_DATA]],
  ["Render", ["answers with a web page", NO_DATA]],
  ["Redirect", ["answers with a redirect", NO_DATA]],
]);
const OWN_RESPONSE = [
  "writes its own response, so its return type does not say what may leave",
  "Write `@Res({ passthrough: true })`, and return the value.",
] as const;

/** What Nest's decorators say about a tool. */
export interface Route {
  /** The parameters, each with the type that the model sends. */
  readonly declared: DeclaredParameter[];
  /** From `@ApiOperation`. Empty if there is none. */
  readonly description: string;
  readonly diagnostics: Diagnostic[];
}

/** Reads Nest's decorators on a method and its parameters. A method without them stays as it is. */
export function readRoute(
  { checker }: Tracer,
  tool: string,
  declaration: ts.SignatureDeclaration,
  declared: readonly DeclaredParameter[],
): Route {
  const isRouted = hasRoute(checker, declaration);
  const all = [declaration, ...declared.map(({ node }) => node)].flatMap((node) =>
    nestDecorators(checker, node),
  );
  return {
    declared: declared.map((parameter) => {
      const decorator = clientDecorator(checker, parameter.node);
      if (decorator) return asSent(checker, parameter, decorator, isRouted);
      // Any other decorator reads the request, so the route fills that parameter.
      const isSupplied = isRouted && resolvedDecorators(parameter.node, checker).length > 0;
      return isSupplied ? { ...parameter, isInjected: true } : parameter;
    }),
    description: operationText(checker, declaration),
    diagnostics: all.flatMap((decorator) => {
      const refusal =
        isRouted && takesOverResponse(checker, decorator) ? OWN_RESPONSE : REFUSED.get(decorator.name);
      return refusal
        ? [diagnosticAt(decorator.node, "error", `tool \`${tool}\` ${refusal[0]}.`, refusal[1])]
        : [];
    }),
  };
}

/** An error for each parameter that the model would send, but that no request to the route can carry. */
export function unsentParameters(
  checker: ts.TypeChecker,
  tool: string,
  declaration: ts.SignatureDeclaration,
  parameters: readonly Parameter[],
): Diagnostic[] {
  if (!hasRoute(checker, declaration)) return [];
  return parameters
    .filter(({ binding, node }) => isFromModel(binding) && resolvedDecorators(node, checker).length === 0)
    .map(({ node, key }) =>
      diagnosticAt(
        node,
        "error",
        `parameter \`${key}\` of tool \`${tool}\` has no decorator, so its route would not get it.`,
        "Give it `@Param`, `@Query` or `@Body`.",
      ),
    );
}

function nestDecorators(checker: ts.TypeChecker, node: ts.Node): Decorator[] {
  return resolvedDecorators(node, checker).filter(({ library }) => library === "@nestjs/common");
}

function hasRoute(checker: ts.TypeChecker, declaration: ts.Node): boolean {
  return nestDecorators(checker, declaration).some(({ name }) => VERBS.includes(name));
}

function clientDecorator(checker: ts.TypeChecker, parameter: ts.Node): Decorator | undefined {
  return nestDecorators(checker, parameter).find(({ name }) => FROM_CLIENT.includes(name));
}

function takesOverResponse(checker: ts.TypeChecker, { name, args }: Decorator): boolean {
  if (name !== "Res" && name !== "Response") return false;
  return valueOf(optionsOf(args[0], checker)?.get("passthrough"), checker) !== true;
}

function operationText(checker: ts.TypeChecker, declaration: ts.Node): string {
  const operation = swaggerDecoratorsOf(declaration, checker).find(({ name }) => name === "ApiOperation");
  const options = operation && optionsOf(operation.args[0], checker);
  const texts = ["summary", "description"].map((key) => valueOf(options?.get(key), checker));
  return paragraphs([...new Set(texts.filter((text) => typeof text === "string"))]);
}
