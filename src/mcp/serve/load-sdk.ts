import type * as Sdk from "@modelcontextprotocol/server";
import { checkPeer } from "../../peers/check-peer.js";
import { missingPeer } from "../missing-peer.js";

/** Loads the SDK's server package. Rejects with the command to run if it is missing or too old. */
export async function loadServerSdk(): Promise<typeof Sdk> {
  checkPeer("Serving MCP", "@modelcontextprotocol/server");
  return import("@modelcontextprotocol/server").catch(
    missingPeer("Serving MCP", "@modelcontextprotocol/server"),
  );
}
