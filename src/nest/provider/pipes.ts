import { ValidationPipe, type PipeTransform } from "@nestjs/common";
import { isFromModel } from "../../arguments/generated-format.js";
import { copyJson } from "../../json/json.js";
import type { NestMethod } from "../nest-method.js";
import type { Parameter } from "../parameters.js";
import type { RequestScope } from "../request-scope.js";

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/** Passes the values that came from the model through their pipes. `json` is what they were made from. */
export async function applyPipes(
  found: NestMethod,
  scope: RequestScope,
  params: readonly unknown[],
  json: unknown,
): Promise<unknown[]> {
  const shared = await scope.enhancersOf<PipeTransform>("pipes", found);
  const piped = [];
  for (const [index, given] of params.entries()) {
    // The values of a rest parameter all belong to the last one.
    const parameter = found.parameters[index] ?? found.parameters.at(-1);
    let value = given;
    if (parameter && isFromModel(parameter.binding)) {
      const own = await scope.instancesOf<PipeTransform>(parameter.pipes, found);
      for (const pipe of [...shared, ...own]) value = await applyPipe(pipe, value, parameter, json);
    }
    piped.push(value);
  }
  return piped;
}

/**
 * A DTO is an instance already, and a `ValidationPipe` would run its `@Transform`s again, after approval. So that pipe
 * gets the model's JSON. It can refuse the call, and what its `whitelist` removes is removed from the instance.
 */
async function applyPipe(
  pipe: PipeTransform,
  value: unknown,
  { binding, metadata }: Parameter,
  json: unknown,
): Promise<unknown> {
  const { metatype } = metadata;
  const isDto =
    metatype !== undefined && metatype !== Object && !Array.isArray(value) && value instanceof metatype;
  if (!(pipe instanceof ValidationPipe) || !isDto || binding.from === "rest")
    return pipe.transform(value, metadata);
  const sent = binding.from === "arguments" ? json : (json as Container)[binding.key ?? binding.name ?? ""];
  removeStripped(value, sent, await pipe.transform(copyJson(sent), metadata));
  return value;
}

function removeStripped(value: unknown, sent: unknown, kept: unknown): void {
  if (!isContainer(value) || !isContainer(sent) || !isContainer(kept)) return;
  for (const key of Object.keys(sent)) {
    if (key in kept) removeStripped(value[key], sent[key], kept[key]);
    else Reflect.deleteProperty(value, key);
  }
}
