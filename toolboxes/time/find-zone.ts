import { Zone } from "./zone.js";

/**
 * Intl takes many three-letter names and picks a meaning silently: BST is Bangladesh, and EST has no summer
 * time. These are the IANA names of three letters that mean what people expect.
 */
const SAFE_SHORT_NAMES = new Set([
  "UTC",
  "UCT",
  "GMT",
  "CET",
  "EET",
  "MET",
  "WET",
  "HST",
  "PRC",
  "ROC",
  "ROK",
]);

const ABBREVIATIONS: readonly (readonly [RegExp, ...string[]])[] = [
  [/^E[SD]?T$/, "America/New_York"],
  [/^C[SD]?T$/, "America/Chicago", "Asia/Shanghai", "America/Havana"],
  [/^M[SD]?T$/, "America/Denver", "America/Phoenix"],
  [/^P[SD]?T$/, "America/Los_Angeles", "Asia/Manila"],
  [/^A[SD]T$/, "America/Halifax", "Asia/Riyadh"],
  [/^AE[SD]T$/, "Australia/Sydney", "Australia/Brisbane"],
  [/^NZ[SD]T$/, "Pacific/Auckland"],
  [/^IST$/, "Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"],
  [/^BST$/, "Europe/London", "Asia/Dhaka"],
  [/^CEST$/, "Europe/Berlin", "Europe/Paris"],
  [/^JST$/, "Asia/Tokyo"],
  [/^KST$/, "Asia/Seoul"],
];

const REGIONS = ["Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"];

/** The zone of that IANA name, in any case of letters. */
export function findZone(text: string): Zone | undefined {
  const name = text.trim();
  if (/^[a-z]{3}$/i.test(name) && !SAFE_SHORT_NAMES.has(name.toUpperCase())) return undefined;
  // Only some versions of Node accept an offset as a zone, so offsets are always refused.
  if (!/^[a-z]/i.test(name)) return undefined;
  try {
    return new Zone(name);
  } catch {
    return undefined;
  }
}

/** Why {@link findZone} found nothing, and what to write instead. */
export function explainUnknownZone(text: string): string {
  const name = text.trim();
  const quoted = JSON.stringify(name.slice(0, 80));
  const [, ...meanings] = ABBREVIATIONS.find(([pattern]) => pattern.test(name.toUpperCase())) ?? [];
  if (meanings.length > 0) {
    return `Unknown time zone ${quoted}: abbreviations are ambiguous. Use an IANA name, such as ${meanings.join(" or ")}.`;
  }
  const similar = similarZone(name);
  const remedy = similar ? `Did you mean ${similar}?` : "Use an IANA name, such as America/New_York or UTC.";
  return `Unknown time zone ${quoted}. ${remedy}`;
}

function similarZone(name: string): string | undefined {
  const city = cityOf(name)
    .replaceAll(" ", "_")
    .replace(/(?<![a-z])[a-z]/gi, (letter) => letter.toUpperCase());
  // Intl takes more names than it lists, so ask it before searching the list.
  for (const region of REGIONS) {
    const zone = findZone(`${region}/${city}`);
    if (zone) return zone.name;
  }
  if (lettersOf(city).length < 4 || city.length > 40) return undefined;
  const zones = Intl.supportedValuesOf("timeZone");
  const slips = new Set(oneLetterDeletions(city));
  return (
    zones.find((zone) => oneLetterDeletions(cityOf(zone)).some((slip) => slips.has(slip))) ??
    zones.find((zone) => sharePrefix(lettersOf(cityOf(zone)), lettersOf(city)))
  );
}

/** Two names share one of these if a letter is missing, added, changed or out of place. */
function oneLetterDeletions(name: string): string[] {
  const letters = lettersOf(name);
  return [letters, ...Array.from(letters, (_, at) => letters.slice(0, at) + letters.slice(at + 1))];
}

function sharePrefix(known: string, given: string): boolean {
  return known.startsWith(given) || (known.length > 4 && given.startsWith(known));
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

function cityOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1);
}
