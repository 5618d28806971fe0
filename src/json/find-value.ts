/** The first value inside `root`, itself included, for which `test` gives a truthy result, with the keys that lead to it. */
export function findValue<Result>(
  root: unknown,
  test: (value: unknown) => Result | false | undefined,
): { readonly path: (string | number)[]; readonly result: Result } | undefined {
  const result = test(root);
  if (result) return { path: [], result };
  if (typeof root !== "object" || root === null) return undefined;
  for (const key of Array.isArray(root) ? root.keys() : Object.keys(root)) {
    const found = findValue((root as Record<string, unknown>)[key], test);
    if (found) return { path: [key, ...found.path], result: found.result };
  }
  return undefined;
}
