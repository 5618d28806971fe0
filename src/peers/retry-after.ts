/** How long the server asked its client to wait, from an error of a provider's SDK or of the AI SDK. */
export function retryAfterMs(error: unknown): number | undefined {
  const { headers, responseHeaders } = Object(error) as Record<string, unknown>;
  const all = Object(headers ?? responseHeaders) as Partial<Headers> & Record<string, string | undefined>;
  const read = (name: string): string => (all.get ? all.get(name) : all[name]) ?? "";
  const after = read("retry-after");
  const readings = [
    parseFloat(read("retry-after-ms")),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((ms) => ms >= 0);
}
