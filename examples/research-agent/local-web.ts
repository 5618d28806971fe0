import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const ARTICLE = `<!doctype html><title>Harbour Lights Festival</title>
<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>
<article>
  <h1>Harbour Lights Festival</h1>
  <p>The festival opens in Bergen on 2027-03-20 at 19:30, when the boats in the harbour light their lanterns.
  The opening is streamed, and <a href="/tickets">tickets</a> for the quay are free.</p>
  <table><tr><th>Time<th>Event<tr><td>19:30<td>Lanterns<tr><td>21:00<td>Fireworks</table>
</article>
<footer>Cookie settings</footer>`;

/** Stands in for a SearXNG server, a Nominatim server and a website, so that the example needs no network. */
export async function startLocalWeb(): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const send = (type: string, body: string): void => {
      response.writeHead(200, { "content-type": type }).end(body);
    };
    switch (request.url?.split("?")[0]) {
      case "/searxng/search": {
        const hit = {
          title: "Harbour Lights Festival",
          url: `${url}/festival`,
          content: "Dates and tickets.",
        };
        return send("application/json", JSON.stringify({ results: [hit] }));
      }
      case "/nominatim/search": {
        const place = { display_name: "Bergen, Vestland, Norway", lat: "60.39", lon: "5.33" };
        return send("application/json", JSON.stringify([place]));
      }
      case "/festival":
        return send("text/html; charset=utf-8", ARTICLE);
      default:
        response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, close: () => server.close().closeAllConnections() };
}
