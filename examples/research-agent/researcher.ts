import type { Model, ModelRequest } from "toolcrib";
import type { Place } from "toolcrib/location";
import { scriptedModel } from "toolcrib/testing";
import type { Conversion } from "toolcrib/time";

/** What the tools answered in the last turn. */
function answers({ messages }: ModelRequest): string[] {
  const last = messages.at(-1);
  return last?.role === "tool" ? last.results.map(({ text }) => text) : [];
}

/** Stands in for a language model. Each turn is made from what the tools answered in the one before. */
export function researcher(): Model {
  return scriptedModel([
    { calls: [{ name: "web_search", args: { query: "Harbour Lights Festival opening", count: 3 } }] },
    (request) => ({
      calls: [{ name: "web_fetch", args: { url: /http\S+/.exec(answers(request).join())?.[0] } }],
    }),
    (request) => {
      const [, location, date, time] =
        /opens in (\w+) on (\S+) at ([\d:]+)/.exec(answers(request).join()) ?? [];
      const zones = { source_timezone: "Europe/Oslo", target_timezone: "Asia/Tokyo" };
      return {
        calls: [
          { name: "get_location", args: { location } },
          { name: "convert_time", args: { ...zones, date, time } },
        ],
      };
    },
    (request) => {
      const [place, { target }] = answers(request).map((text) => JSON.parse(text)) as [Place, Conversion];
      const where = `${place.name} (${place.latitude}, ${place.longitude})`;
      return {
        text: `It opens in ${where}, on ${target.dayOfWeek} ${target.datetime} for you.\n${place.attribution}`,
      };
    },
  ]);
}
