import { callerKeyOf, isPlainData } from "../call/caller-key.js";
import { isObject } from "../json/json.js";

/**
 * A call's `data`, from an adapter's option and the context of the framework's run. Two plain objects are joined;
 * otherwise the option is used. Throws if the two disagree, since either might be the user.
 */
export function dataOf(option: unknown, context: unknown): unknown {
  if (option === undefined) return context;
  if (!isObject(option) || !isObject(context)) {
    if (context !== undefined && context !== null && !isObject(context))
      checkAgreement(option, context, "values");
    return option;
  }
  for (const key of new Set([...Object.keys(option), ...Object.keys(context)])) {
    if (key in option && context[key] !== undefined)
      checkAgreement(option[key], context[key], `values for \`${key}\``);
  }
  const addsKeys = Object.keys(context).some((key) => !(key in option));
  return addsKeys && isPlainData(option) && isPlainData(context) ? { ...context, ...option } : option;
}

function checkAgreement(option: unknown, context: unknown, what: string): void {
  const keyOf = (value: unknown): string => callerKeyOf(value, { owner: "data", byIdentity: true });
  if (option === context || keyOf(option) === keyOf(context)) return;
  throw new TypeError(
    `The adapter's \`data\` option and the run's context have different ${what}, so the call did not run. Keep what differs between runs in the context alone.`,
  );
}
