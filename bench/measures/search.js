import MiniSearch from "minisearch";
import { ToolBoxSet } from "toolcrib";
import { searchable } from "toolcrib/search";
import { interleaved, printRatios } from "../report.js";

const COUNT = 10_000;
const VERBS = "list create update delete search export approve archive merge refund".split(" ");
const NOUNS =
  `order invoice customer ticket report shipment payment user team project comment label branch release
  secret webhook calendar contact contract coupon device document employee expense warehouse`.split(/\s+/);
const QUERIES = VERBS.map((verb, at) => `${verb} the ${NOUNS[at * 2]} of a ${NOUNS[at + 12]}`);

/** New objects each time, so that nothing is cached from an earlier round. A small vocabulary makes many tools match. */
function makeTools() {
  return Array.from({ length: COUNT }, (_, n) => {
    const [verb, noun, owner] = [
      VERBS[n % 10],
      NOUNS[Math.floor(n / 10) % 25],
      NOUNS[Math.floor(n / 250) % 25],
    ];
    const properties = {
      [`${owner}Id`]: { type: "string", description: `The identifier of the ${owner}.` },
      limit: { type: "integer", description: "How many entries to return at most." },
    };
    return {
      name: `service${Math.floor(n / 250)}_${verb}_${noun}`,
      description: `Will ${verb} the ${noun} that belongs to a ${owner}, and give its current status.`,
      parameters: { type: "object", properties },
      execute() {},
    };
  });
}

/** Each prepares its input, and gives the function that builds the index and returns the search. */
const CONTENDERS = {
  toolcrib(tools) {
    const box = searchable(new ToolBoxSet(tools));
    // The first search builds the index.
    return () => box.search("").then(() => (query) => box.search(query));
  },
  "MiniSearch, defaults"(tools) {
    const documents = tools.map(({ name, description, parameters }) => {
      const texts = Object.entries(parameters.properties).map(
        ([key, value]) => `${key} ${value.description}`,
      );
      return { id: name, name, description, parameters: texts.join(" ") };
    });
    return () => {
      const index = new MiniSearch({ fields: ["name", "description", "parameters"] });
      index.addAll(documents);
      return (query) => index.search(query).slice(0, 5);
    };
  },
};

export async function search() {
  const searches = {};
  const timed = async (work) => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const each = (sample) =>
    Object.fromEntries(Object.keys(CONTENDERS).map((name) => [name, () => sample(name)]));
  const build = (name) => {
    const index = CONTENDERS[name](makeTools());
    return timed(async () => (searches[name] = await index()));
  };
  const ask = (name) =>
    timed(async () => {
      for (const query of QUERIES) {
        if ((await searches[name](query)).length !== 5)
          throw new Error(`${name} found too little for "${query}".`);
      }
    }).then((total) => total / QUERIES.length);
  const base = "MiniSearch, defaults";
  printRatios("Build the search index of 10,000 tools", await interleaved(each(build), 3), "ms", base);
  printRatios("One query over 10,000 tools", await interleaved(each(ask), 5), "ms", base);
}
