import { object } from "./apis.js";
import { play } from "./play.js";

const TOOLS = [
  { name: "tide", description: "", parameters: object({ port: { type: "string" } }) },
  { name: "prune", description: "", parameters: object({ days: { type: "integer", default: 0 } }, []) },
  { name: "ping", description: "", parameters: object({}) },
];

export const EAST = '{"port":"East"}';
export const WEST = '{"port":"West"}';
export const NINETY = '{"days":90}';

/** Plays raw replies to an agent with three tools. `ran` lists the calls that ran, as `name args`. */
export async function playHarbour(api, replies, more = {}) {
  const { outcome, requests } = await play({
    api,
    tools: TOOLS,
    replies,
    stream: Boolean(replies[0].events),
    ...more,
  });
  const { calls, ...ending } = outcome;
  return { ran: calls.map(({ name, args }) => `${name} ${JSON.stringify(args)}`), ...ending, requests };
}
