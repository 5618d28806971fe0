// The tools of the toolboxes and the examples, for `toolcrib check`. None of them is called.
import { Library } from "../examples/ai-sdk/library.js";
import { Account } from "../examples/approval/account.js";
import { Stock } from "../examples/mcp/stock.js";
import { Pantry } from "../examples/own-loop/pantry.js";
import { MeetingRooms } from "../examples/start/meeting-rooms.js";
import { LocationToolBox } from "../toolboxes/location/index.js";
import { TimeToolBox } from "../toolboxes/time/index.js";
import { WebFetchToolBox, WebSearchToolBox } from "../toolboxes/web/index.js";

export default [
  new TimeToolBox(),
  new LocationToolBox({ baseUrl: "https://nominatim.example.com", userAgent: "check" }),
  new WebFetchToolBox(),
  new WebSearchToolBox({ provider: "searxng", baseUrl: "https://searxng.example.com" }),
  new Library(),
  new Account(),
  new Stock(),
  new Pantry(new Map()),
  new MeetingRooms(),
];
