// Only its name or the name of its type shows that an unmarked value is the caller's. That decides nothing: the build
// stops, and the author says whose it is.
import { ts } from "../../compiler.js";
import { mappedSource } from "../derived-types.js";
import { docsOf, hasTag } from "../docs/doc.js";
import { writtenType } from "../docs/jsdoc-types.js";
import { referenceName } from "../origins/origin.js";
import type { Refusal } from "../read/read-context.js";
import { definedMembers, isAnyOrUnknown, isDependency, isPrimitive, partsOf } from "../type-facts.js";

const SIGNED_IN =
  "current|auth|authed|authenticated|loggedIn|logged|signedIn|acting|calling|requesting|session|jwt";
const CALLER_NAME = new RegExp(
  `^(?:(?:${SIGNED_IN})(?:User|Tenant)(?:Id|Uuid|Email|Roles?|Permissions)?|trx)$`,
  "i",
);
/** These also name ordinary numbers and strings, such as a loan's principal. */
const CALLER_OBJECT_NAME = /^(?:caller|principal|authContext)$/i;
const IDENTITY_TYPE = new RegExp(
  `^I?(?:(?:${SIGNED_IN}|active|request)User|JwtPayload|(?:Request|Execution|Auth|Security|Tenant)Context|RequestWith\\w+|(?:Auth|Authed|Authenticated)(?:Request|Req))$`,
  "i",
);
/** Deep in a parameter these are as likely to be data: a conference has sessions. */
const REQUEST_TYPE =
  /^I?(?:(?:Http|Express|Fastify|Next|NextApi|Koa|Hono|App|Authorized)?(?:Request|Req)|IncomingMessage|ServerResponse|FastifyReply|(?:User|Auth|Express|Iron|App)?Session(?:Data|User)?|Principal)$/;

/** A parameter or a property. */
interface Value {
  readonly name: string;
  readonly type: ts.Type;
  readonly node: ts.Node;
}

/** The error for a value that is plainly the caller's. `isTopLevel` holds for a parameter and its direct properties. */
export function unmarkedCaller(value: Value, isTopLevel: boolean): Refusal | undefined {
  const clue = callerClue(value, isTopLevel);
  if (!clue) return undefined;
  const type = `\`Injected<${writtenType(value.node)?.getText() ?? "…"}>\``;
  const mark = isTopLevel ? `Write its type as ${type}` : `Make it a parameter of the type ${type}`;
  return [
    `looks like the caller's, ${clue}, but the model would fill it in`,
    `${mark}, and pass it in the call's \`data\`. If the model is meant to send it, tag it \`/** @fromModel */\`.`,
  ];
}

/** The same for a property. A library's properties are its own business. */
export function unmarkedCallerProperty(
  property: ts.Symbol,
  type: ts.Type,
  isTopLevel: boolean,
): Refusal | undefined {
  const [node] = property.declarations ?? [];
  if (!node || isDependency(node.getSourceFile()) || hasFromModelTag(property)) return undefined;
  return unmarkedCaller({ name: property.name, type, node }, isTopLevel);
}

/** Whether the author has said that the model sends a property. */
export function hasFromModelTag({ declarations = [] }: ts.Symbol): boolean {
  return hasTag(declarations.flatMap(docsOf), "fromModel");
}

function callerClue({ name, type, node }: Value, isTopLevel: boolean): string | undefined {
  const members = definedMembers(type).filter(({ flags }) => !(flags & ts.TypeFlags.Null));
  // `string | Request` is an address.
  const objects = members.some(isPrimitive) ? [] : members;
  const reference = objects.length > 0 && referenceName(writtenType(node) ?? node);
  const typeName =
    [reference ? reference.getText().split(".").at(-1) : "", ...objects.flatMap(namesOf)].find(
      (each = "") => IDENTITY_TYPE.test(each) || (isTopLevel && REQUEST_TYPE.test(each)),
    ) ??
    // `Pick<AuthUser, "role">` still says who the caller is, while `Partial<Session>` is as likely to be a filter.
    objects
      .flatMap((each) => mappedSource(each) ?? [])
      .flatMap(namesOf)
      .find((each = "") => IDENTITY_TYPE.test(each));
  if (typeName) return `since its type is \`${typeName}\``;
  const word = name.replaceAll("_", "");
  // `req: CreateOrder` is an ordinary name for a body.
  const isRequest = (each: ts.Type) =>
    each.getProperty("user") ?? (word === "req" && (isAnyOrUnknown(each) || each.getProperty("headers")));
  const isNamed =
    CALLER_NAME.test(word) ||
    (isTopLevel && objects.length > 0 && CALLER_OBJECT_NAME.test(word)) ||
    (isTopLevel && /^(?:actor|viewer|me)$/.test(word) && objects.flatMap(namesOf).includes("User")) ||
    (isTopLevel && /^(?:req|request|ctx|session|auth)$/.test(word) && objects.some(isRequest));
  return isNamed ? "by its name" : undefined;
}

/** The names of a type, of its parts and of its base types. */
function namesOf(type: ts.Type): (string | undefined)[] {
  const related = type.isIntersection() ? partsOf(type) : (type.getBaseTypes() ?? []);
  return [type.aliasSymbol?.name, type.getSymbol()?.name, ...related.flatMap(namesOf)];
}
