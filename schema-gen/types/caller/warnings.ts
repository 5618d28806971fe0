import { isFromModel } from "../../../src/arguments/generated-format.js";
import { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import { resolvedDecorators, type Decorator } from "../decorators.js";
import { writtenType } from "../docs/jsdoc-types.js";
import { referenceName } from "../origins/origin.js";
import type { Parameter } from "../parameters.js";
import { definedMembers, isPrimitive, partsOf } from "../type-facts.js";
import { addedMembers } from "./context.js";

const CALLER_TYPE = new RegExp(
  `^I?(?:${[
    "(?:Http|Express|Fastify|Next|NextApi|Koa|Hono|App|User|Auth|Authed|Authenticated|Authorized)?(?:Request|Req)",
    "RequestWith\\w+|IncomingMessage|ServerResponse|FastifyReply|(?:Request|Execution|Auth|Security|Tenant)Context",
    "(?:User|Auth|Client|Express|Iron|App|Db)?Session(?:Data|User)?",
    "(?:Db|Database|Pg|Prisma|Knex|Sql)?(?:Transaction(?:Client)?|Tx|Trx)|EntityManager|QueryRunner",
    "(?:Current|Auth|Authenticated|Active|LoggedIn|Request|Jwt)User|JwtPayload|Principal",
  ].join("|")})$`,
);
const CALLER_NAME = /^(?:(?:current|auth|authenticated|loggedIn)(?:User|Tenant)(?:Id)?|req|trx)$/;
const CALLER_DECORATOR = /^(?:Req|Request|Res|Response|Next|Headers?|Ip|HostParam|Ctx|Context|Inject\w*)$/;
const CALLER_WORD = /User|Auth|Session|Tenant|Current|Transaction|Principal|Cookie/;
/** Decorators of Nest and tsoa for values that the client sends. For a tool, the model sends them. */
const CLIENT_DECORATOR = /^(?:Body|BodyProp|Param|Path|Query|Queries|Args|Payload|MessageBody)$/;

/** The warnings about who supplies a parameter. */
export function callerWarnings(checker: ts.TypeChecker, tool: string, parameter: Parameter): Diagnostic[] {
  const { node, type, key, binding } = parameter;
  const subject = `parameter \`${binding.name ?? key}\` of tool \`${tool}\``;
  const [added] = binding.from === "context" ? addedMembers(checker, type) : [];
  if (added !== undefined) {
    const message = `${subject} gets the tool's context, which has no \`${added}\`.`;
    const remedy = `Take \`${added}\` as an \`Injected<…>\` parameter, or read it from \`data\` of a \`ToolContext<Data>\`.`;
    return [diagnosticAt(node, "warning", message, remedy)];
  }
  const clue = isFromModel(binding) && !parameter.isRenamed && callerClue(checker, parameter);
  if (!clue) return [];
  const written = writtenType(node)?.getText() ?? "…";
  const message = `${subject} looks like the caller's, since ${clue}, but the model would fill it in.`;
  const remedy = `Write its type as \`Injected<${written}>\`, and pass it in the call's \`data\`. If the model is meant to send it, tag it \`@rename ${key}\`.`;
  return [diagnosticAt(node, "warning", message, remedy)];
}

function callerClue(checker: ts.TypeChecker, { node, type, binding }: Parameter): string | undefined {
  const decorators = resolvedDecorators(node, checker);
  const decorator = decorators.find(suppliesCaller);
  if (decorator) return `it has \`@${decorator.name}\``;
  if (decorators.some(({ name }) => CLIENT_DECORATOR.test(name))) return undefined;
  const objects = definedMembers(type).filter((member) => !isPrimitive(member));
  const reference = objects.length > 0 && referenceName(writtenType(node) ?? node);
  const names = [reference ? reference.getText().split(".").at(-1) : "", ...objects.flatMap(namesOf)];
  const typeName = names.find((name) => CALLER_TYPE.test(name ?? ""));
  if (typeName) return `its type is \`${typeName}\``;
  return CALLER_NAME.test(binding.name ?? "") && binding.from !== "arguments" ? "of its name" : undefined;
}

function suppliesCaller({ name, declaration }: Decorator): boolean {
  const factory = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const isCustom =
    factory && ts.isCallExpression(factory) && /createParamDecorator$/.test(factory.expression.getText());
  return isCustom || CALLER_DECORATOR.test(name) || CALLER_WORD.test(name);
}

/** The names of a type, of its parts and of its base types. */
function namesOf(type: ts.Type): (string | undefined)[] {
  const related = type.isIntersection() ? partsOf(type) : (type.getBaseTypes() ?? []);
  return [type.aliasSymbol?.name, type.getSymbol()?.name, ...related.flatMap(namesOf)];
}
