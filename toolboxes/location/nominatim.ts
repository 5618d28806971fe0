import { LLMError } from "toolcrib";
import { field, textField } from "../shared/field.js";
import { unexpectedResponse, type JsonResponse } from "../shared/get-json.js";

/** What messages call the server. */
export const SERVICE = "The geocoding server";

const ATTRIBUTION = "Data © OpenStreetMap contributors, ODbL 1.0. https://www.openstreetmap.org/copyright";

/** A place that was found. */
export interface Place {
  /** The full name, with region and country. */
  name: string;
  /** Degrees north. */
  latitude: number;
  /** Degrees east. */
  longitude: number;
  /** The credit to show wherever this data is shown. */
  attribution: string;
}

/** The best match in an answer of Nominatim's `/search`, or `null` if nothing matched. */
export function readPlace(answer: JsonResponse): Place | null {
  if (answer.status === 429) {
    throw new LLMError(`${SERVICE} is rate limiting requests (HTTP 429). Try again later.`);
  }
  if (answer.status === 403) {
    throw new LLMError(
      `${SERVICE} has blocked this application (HTTP 403). Do not retry; tell the user to check its usage policy and the User-Agent.`,
    );
  }
  if (answer.status !== 200 || !Array.isArray(answer.body)) throw unexpectedResponse(SERVICE, answer);
  if (answer.body.length === 0) return null;

  const match: unknown = answer.body[0];
  const place = {
    name: textField(match, "display_name"),
    latitude: degrees(field(match, "lat")),
    longitude: degrees(field(match, "lon")),
    attribution: attribution(textField(match, "licence")),
  };
  if (place.name && Math.abs(place.latitude) <= 90 && Math.abs(place.longitude) <= 180) return place;
  throw unexpectedResponse(SERVICE, answer);
}

/** `Number` alone would read a missing coordinate as 0. */
function degrees(value: unknown): number {
  return typeof value === "number" || (typeof value === "string" && value.trim()) ? Number(value) : NaN;
}

function attribution(licence: string): string {
  return licence.includes("OpenStreetMap") ? licence : `${ATTRIBUTION} ${licence}`.trim();
}
