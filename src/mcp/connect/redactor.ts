/** Returns a function that hides `secrets` in a text, also where a server has quoted one in a URL or in JSON. */
export function redactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((left, right) => right.length - left.length);
  return (text) => spellings.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}
