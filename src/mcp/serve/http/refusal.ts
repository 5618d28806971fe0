/** An HTTP error with a JSON-RPC body, for a request that is refused before the SDK sees it. */
export function refusal(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: "2.0", error: { code: -32000, message }, id: null }, { status, headers });
}
