import { LRU } from "tiny-lru";
import { LLMError, tool, toolbox, type ToolContext } from "toolcrib";
import { getJson } from "../shared/get-json.js";
import { Settings } from "../shared/settings.js";
import { readPlace, SERVICE, type Place } from "./nominatim.js";
import { RequestQueue, type RateLimit } from "./request-queue.js";
import { SingleFlight } from "./single-flight.js";
import * as schemas from "./location-tool-box.tools.js";

/** The settings of a {@link LocationToolBox}. */
export interface LocationOptions {
  /**
   * The Nominatim server. There is no default: the public one may be used only under its
   * [usage policy](https://operations.osmfoundation.org/policies/nominatim/), so read that before you choose it.
   */
  baseUrl: string;
  /** Names your application to the server's operators, such as `"trip-planner/1.0 (ops@example.com)"`. */
  userAgent: string;
  /** The language of place names, as in `Accept-Language`. The default is each place's own. */
  language?: string | undefined;
  /** How many answers to remember. The default is 1,000. */
  cacheSize?: number | undefined;
  /** The pause between requests. The default is 1,000; only a server of your own may have less. */
  minIntervalMs?: number | undefined;
  /** How long a look-up may wait for its turn. The default is 30,000. */
  maxWaitMs?: number | undefined;
  /** How long the server may take to answer. The default is 10,000. */
  timeoutMs?: number | undefined;
}

const POLICY = "https://operations.osmfoundation.org/policies/nominatim/";

/** Finds the coordinates of places with a Nominatim server, at one request a second at most. */
@toolbox(schemas.LocationToolBox)
export class LocationToolBox {
  readonly #endpoint: URL;
  readonly #headers: Record<string, string>;
  readonly #timeoutMs: number;
  readonly #pace: RateLimit;
  readonly #cache: LRU<Place | null>;
  readonly #lookUps = new SingleFlight<Place | null>();

  constructor(options: LocationOptions) {
    const settings = new Settings("LocationToolBox", options, [
      "baseUrl",
      "userAgent",
      "language",
      "cacheSize",
      "minIntervalMs",
      "maxWaitMs",
      "timeoutMs",
    ]);
    const server = `the URL of a Nominatim server. Before you choose the public one, read ${POLICY}`;
    this.#endpoint = settings.endpoint("baseUrl", server, "/search");
    this.#headers = {
      "user-agent": settings.header("userAgent", `a User-Agent that names your application: see ${POLICY}`),
      "accept-language": settings.header("language", 'a language tag, such as "en"', "*"),
    };
    const isPublic = /(^|\.)(openstreetmap|osm)\.org\.?$/.test(this.#endpoint.hostname);
    this.#pace = {
      minIntervalMs: settings.integer("minIntervalMs", 1000, isPublic ? 1000 : 0),
      maxWaitMs: settings.integer("maxWaitMs", 30_000),
    };
    this.#timeoutMs = settings.integer("timeoutMs", 10_000);
    this.#cache = new LRU(settings.integer("cacheSize", 1000));
  }

  /**
   * Find the full name, latitude and longitude of a place or address. Pass the attribution on to the user.
   * @param location A place name or an address, such as "Bergen, Norway". Add the country if it is ambiguous.
   */
  @tool({ annotations: { readOnly: true, openWorld: true } })
  async get_location(/** @maxLength 300 */ location: string, context?: ToolContext): Promise<Place> {
    const query = location.trim().replace(/\s+/g, " ");
    if (!query) throw new LLMError("The location is empty. Give a place name or an address.");

    const key = query.normalize().toLowerCase();
    let place = this.#cache.get(key);
    if (place === undefined) {
      place = await this.#lookUps.run(key, context?.signal, (signal) => this.#search(query, signal));
      this.#cache.set(key, place);
    }
    if (place) return { ...place };
    throw new LLMError(
      `No place was found for ${JSON.stringify(query)}. Check the spelling, or try a town and country alone.`,
    );
  }

  async #search(query: string, signal: AbortSignal): Promise<Place | null> {
    const answer = await RequestQueue.for(this.#endpoint).run(this.#pace, signal, () =>
      getJson({
        service: SERVICE,
        endpoint: this.#endpoint,
        query: { q: query, format: "jsonv2", limit: "1" },
        headers: this.#headers,
        timeoutMs: this.#timeoutMs,
        signal,
      }),
    );
    return readPlace(answer);
  }
}
