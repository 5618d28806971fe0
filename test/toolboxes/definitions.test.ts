import { expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { LocationToolBox } from "toolcrib/location";
import { TimeToolBox } from "toolcrib/time";
import { WebFetchToolBox, WebSearchToolBox } from "toolcrib/web";

test("each tool has its documented name and parameters, a description, and is read-only", () => {
  const baseUrl = "http://127.0.0.1";
  const definitions = toToolBox([
    new TimeToolBox(),
    new LocationToolBox({ baseUrl, userAgent: "test" }),
    new WebSearchToolBox({ provider: "searxng", baseUrl }),
    new WebFetchToolBox(),
  ]).definitions();

  const signatures = definitions.map(({ name, parameters: { properties = {}, required = [] } }) => {
    const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    return `${name}(${names.join(", ")})`;
  });
  expect(signatures).toEqual([
    "get_today_date()",
    "get_current_time()",
    "get_current_datetime()",
    "get_day_of_week(date)",
    "get_time_in_timezone(timezone)",
    "convert_time(source_timezone, time, target_timezone, date?)",
    "get_location(location)",
    "web_search(query, count?)",
    "web_fetch(url, start?)",
  ]);
  for (const { description, annotations, parameters } of definitions) {
    expect(description).not.toBe("");
    expect(annotations.readOnly).toBe(true);
    for (const property of Object.values(parameters.properties ?? {}))
      expect(property.description).toBeTruthy();
  }
});
