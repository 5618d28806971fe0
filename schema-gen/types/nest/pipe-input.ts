// A Nest parameter is declared as what its pipes give. The model has to send what they take.
import { ts } from "../../compiler.js";
import type { DeclaredParameter } from "../declared-parameters.js";
import { libraryOf, type Decorator } from "../decorators.js";
import { optionsOf, valueOf } from "../dto/decorator-arguments.js";
import { OPAQUE } from "../origins/origin.js";
import { admitsUndefined, definedMembers, isAnyOrUnknown, isPrimitive, unionType } from "../type-facts.js";

/** A parameter as the model sends it. `decorator` is its `@Param`, `@Query` or `@Body`. */
export function asSent(
  checker: ts.TypeChecker,
  parameter: DeclaredParameter,
  decorator: Decorator,
  isRouted: boolean,
): DeclaredParameter {
  const options = decorator.args.map((argument) => optionsOf(argument, checker));
  const sentAs = (type: ts.Type): DeclaredParameter => ({
    ...parameter,
    type: admitsUndefined(parameter.type) ? unionType(checker, [type, checker.getUndefinedType()]) : type,
    written: undefined,
    origins: OPAQUE,
  });
  // `toolcrib/nest` takes the JSON Schema from the schema itself, which exists only at run time.
  if (isRouted && options.some((each) => each?.has("schema"))) return sentAs(checker.getUnknownType());

  const pipes = decorator.args.flatMap((argument, index) => {
    const listed = options[index]?.get("pipes");
    return listed && ts.isArrayLiteralExpression(listed) ? [...listed.elements] : [argument];
  });
  const taken = pipes.map((pipe) => customPipeInput(checker, pipe)).find(Boolean);
  if (!taken) return parameter;
  const key = valueOf(decorator.args[0], checker);
  const declared = checker.getNonNullableType(parameter.type);
  const isScalar = definedMembers(declared).every(isPrimitive);
  const named = (sent: DeclaredParameter): DeclaredParameter =>
    typeof key === "string" && !isScalar ? { ...sent, wireName: key } : sent;
  if (isAnyOrUnknown(taken)) {
    // The pipe does not say, but a segment of the path is text, and so is what stands for an entity in a query.
    const isText = decorator.name === "Param" ? !isScalar : decorator.name === "Query" && declared.isClass();
    return isText && typeof key === "string" ? named(sentAs(checker.getStringType())) : parameter;
  }
  // A default value is of the declared type.
  const staysAsDeclared =
    checker.isTypeAssignableTo(declared, taken) || (isScalar && parameter.node.initializer);
  return staysAsDeclared ? parameter : named(sentAs(checker.getNonNullableType(taken)));
}

/** The type that a pipe takes, unless it is one of Nest's own, which only parse what the declared type describes. */
function customPipeInput(checker: ts.TypeChecker, pipe: ts.Expression): ts.Type | undefined {
  const type = checker.getTypeAtLocation(pipe);
  const instance = type.getConstructSignatures()[0]?.getReturnType() ?? type;
  const transform = instance.getProperty("transform");
  const declaration = transform?.valueDeclaration;
  if (!declaration || (ts.isMethodDeclaration(declaration) && libraryOf(declaration) === "@nestjs/common"))
    return undefined;
  const value = checker.getTypeOfSymbol(transform).getCallSignatures()[0]?.parameters[0];
  const taken = value && checker.getTypeOfSymbol(value);
  return taken?.isTypeParameter() ? checker.getUnknownType() : taken;
}
