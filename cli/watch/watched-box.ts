import { existsSync } from "node:fs";
import type { Call, ForwardingTool, ResolvedTool } from "../../src/call/call.js";
import type { SideKind, ToolDefinition } from "../../src/call/tool-definition.js";
import { failed, type ToolResult } from "../../src/call/tool-result.js";
import { equalJson } from "../../src/json/json.js";
import { counted } from "../../src/json/shorten.js";
import { waitAtMost } from "../../src/mcp/wait.js";
import { OwnBox, type Match } from "../../src/toolbox/own-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { CommandError } from "../command.js";
import { note } from "../terminal.js";
import type { Section } from "./messages.js";
import { watchModule } from "./watch-module.js";
import { Worker } from "./worker.js";

/** After this long, a call goes to the last good version. An edit may never finish loading. */
const MAX_WAIT_MS = 20_000;

/** The last version of a module that loaded, and the one that is loading. */
class Versions {
  readonly listeners = new Set<() => void>();
  current: Worker | undefined;
  #loading: Worker | undefined;

  constructor(
    private readonly path: string,
    private readonly sharesInput: boolean,
  ) {}

  /** Loads the module as it is now. Gives whether that version has become the current one. */
  async load(): Promise<boolean> {
    this.#loading?.kill();
    const worker: Worker = new Worker(this.sharesInput, () => worker === this.current && this.#notify());
    this.#loading = worker;
    const hasLoaded = await worker.loaded;
    if (this.#loading !== worker) return false;
    this.#loading = undefined;
    if (!hasLoaded) {
      note(
        `${this.current ? "The last good version is still served. " : ""}Waiting for an edit to ${this.path}.`,
      );
      return false;
    }
    this.current?.retire();
    this.current = worker;
    this.#notify();
    return true;
  }

  /** A call waits for an edit that is loading, and starts the module again if its process has ended. */
  async run(section: Section, call: Call<ForwardingTool>): Promise<ToolResult> {
    if (this.current?.hasEnded && !this.#loading) void this.load();
    if (this.#loading) await waitAtMost(MAX_WAIT_MS, this.#settled());
    if (this.current && !this.current.hasEnded) return this.current.run(section, call);
    return failed(call.name, "execution", "The module does not load, so nothing ran.");
  }

  async #settled(): Promise<void> {
    while (this.#loading) await this.#loading.loaded;
  }

  #notify(): void {
    for (const listener of [...this.listeners]) listener();
  }
}

/** One section of a module's current version. */
class WatchedBox extends OwnBox {
  #definitions: readonly ToolDefinition[] = [];

  constructor(
    private readonly versions: Versions,
    private readonly section: Section,
  ) {
    super({ owner: "the watched module", isFixed: false });
  }

  get description(): string | undefined {
    return this.versions.current?.lists?.description;
  }

  definitions(): readonly ToolDefinition[] {
    const latest = this.versions.current?.lists?.definitions[this.section] ?? [];
    if (!equalJson(latest, this.#definitions)) this.#definitions = Object.freeze(latest);
    return this.#definitions;
  }

  onChange(listener: () => void): () => void {
    this.versions.listeners.add(listener);
    return () => void this.versions.listeners.delete(listener);
  }

  protected findTool(name: string, match?: Match): ResolvedTool | undefined {
    const definition = this.definitions().find((tool) => tool.name === name && match?.(tool) !== false);
    const forward: ForwardingTool["forward"] = (call) => this.versions.run(this.section, call);
    return definition && { definition, tool: { definition, options: {}, forward }, levels: [] };
  }

  protected override makeSideBox(kind: SideKind): ToolBox {
    return new WatchedBox(this.versions, kind);
  }
}

/**
 * The tools of a module, reloaded after each edit. Resolves once the first version has loaded or failed. With
 * `sharesInput`, the module may ask for approval on the terminal.
 */
export async function watchedBox(path: string, sharesInput: boolean): Promise<ToolBox> {
  if (!existsSync(path)) throw new CommandError(`There is no file ${path}.`);
  const versions = new Versions(path, sharesInput);
  const box = new WatchedBox(versions, "tool");
  const kinds = (): SideKind[] =>
    (["resource", "prompt"] as const).filter((kind) => box.sideBox(kind)?.definitions().length);

  async function reload(): Promise<void> {
    const before = kinds();
    if (!(await versions.load())) return;
    note(`Reloaded ${path}: ${counted(box.definitions().length, "tool")}`);
    for (const kind of kinds())
      if (!before.includes(kind)) note(`A client sees the first ${kind} only once it connects again.`);
  }
  watchModule(path, () => void reload());
  await versions.load();
  return box;
}
