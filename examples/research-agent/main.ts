// An agent that searches, reads a page, finds a place and converts a time, with the ready-made toolboxes.
// To go online, give it a real model and real servers, and drop `allowHosts`: see docs/toolboxes.md.
import { Agent } from "toolcrib";
import { LocationToolBox } from "toolcrib/location";
import { TimeToolBox } from "toolcrib/time";
import { WebFetchToolBox, WebSearchToolBox } from "toolcrib/web";
import { startLocalWeb } from "./local-web.js";
import { researcher } from "./researcher.js";

const web = await startLocalWeb();

const agent = new Agent({
  model: researcher(),
  instructions: "Answer from sources that you have read.",
  tools: [
    new WebSearchToolBox({ provider: "searxng", baseUrl: `${web.url}/searxng` }),
    // A loopback address is refused unless it is listed.
    new WebFetchToolBox({ allowHosts: [new URL(web.url).host] }),
    new LocationToolBox({ baseUrl: `${web.url}/nominatim`, userAgent: "research-agent-example/1.0" }),
    new TimeToolBox({ timezone: "Asia/Tokyo" }),
  ],
  onEvent(event) {
    if (event.type === "tool-end") console.log(`--- ${event.name}\n${event.result.text}\n`);
  },
});

try {
  const question = "Where is the Harbour Lights Festival, and when does it open for me in Tokyo?";
  console.log(`${question}\n`);
  console.log((await agent.run(question)).text);
} finally {
  web.close();
}
