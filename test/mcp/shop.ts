import { buildSync } from "esbuild";
import * as toolcrib from "toolcrib";
import * as runtime from "toolcrib/runtime";
import { scratchProject, tsconfig } from "../schema-gen/scratch-project.js";
import { PNG } from "./support.js";

const SOURCE = `
import { image, LLMError, prompt, resource, tool, toolbox, ToolResult } from "toolcrib";
import type { Injected, Int, PromptMessage } from "toolcrib";

interface User { name: string }
interface Order { id: Int; owner: string; /** @internal */ margin: number }
enum Speed { Standard = "standard", Express = "express" }
const PNG = "${PNG}";

@toolbox
export class Shop {
  readonly customers: Record<string, string[]> = { ada: ["Ann", "Abe", "Bea"], bob: ["Al"] };

  /** The terms. */
  @resource("shop://terms", { annotations: { title: "Terms" }, icons: [{ src: "https://shop.test/t.png" }] })
  terms(): string { return "No refunds."; }

  /** One order. */
  @resource("shop://orders/{id}", { complete: { id: () => Array.from({ length: 150 }, (_, id) => id) } })
  order(user: Injected<User>, /** @minimum 1 */ id: Int): Order | undefined {
    if (id === 13) throw new Error("password=hunter2");
    if (id === 14) throw new LLMError("That order is archived.");
    return id > 100 ? undefined : { id, owner: user.name, margin: 0.4 };
  }

  /** The latest order. */
  @tool @resource("shop://orders/latest")
  latest() { return "the latest"; }

  /** A file. */
  @resource("shop://files/{+path}{?since,raw,code}")
  file(path: string, since?: Date, raw = false, code?: string) {
    return { path, year: since?.getUTCFullYear(), raw, code };
  }

  /** The logo. */
  @resource("shop://logo") logo(): Uint8Array { return new Uint8Array([0x89, 0x50, 0x4e, 0x47]); }

  /** A photo. */
  @resource("shop://photo") photo() { return image(PNG); }

  /** The shop's page. */
  @resource("ui://shop", { mimeType: "text/html;profile=mcp-app", meta: { ui: { prefersBorder: true } } })
  page() { return "<p>".repeat(100_000); }

  /** Browse the shop. */
  @tool({ meta: { ui: { resourceUri: "ui://shop" } }, icons: [{ src: "https://shop.test/b.png" }] })
  browse() { return ToolResult.success("browse", "Opened.", { meta: { cart: 2 } }); }

  /**
   * Write to a customer.
   * @param name The customer.
   */
  @prompt({
    complete: {
      name(this: Shop, typed, { data, args }) {
        return this.customers[data.user.name]!.filter((name) => name.startsWith(typed)).map((name) => name + (args.tone ?? ""));
      },
    },
  })
  letter(user: Injected<User>, tone: "formal" | "friendly" | "blunt", name: string, words: Int = 50, speed?: Speed, signed?: boolean, items?: string[]): string {
    return JSON.stringify([user.name, tone, name, words, signed, items]);
  }

  /** Review the photo. */
  @prompt review(): PromptMessage[] {
    return [{ role: "user", content: ["Look:", image(PNG)] }, { role: "assistant", content: "Nice." }];
  }

  /** Caption the photo. */
  @prompt caption() { return ["Caption it.", image(PNG)]; }

  /** Returns no messages. */
  @prompt broken() { return { subject: "Hi" }; }
}

@toolbox
export class Archive {
  /** An old order. */
  @resource("archive://{id}", { complete: { id: () => [3] } }) order(id: Int) { return "archived " + id; }
}

@toolbox({ prefix: "help_" })
export class Help {
  /** The manual. */
  @resource("help://manual") manual() { return "Read me."; }

  /** A page of the manual. */
  @resource("help://{book}/{+path}/{name}.{ext}")
  page(book: string, path: string, name: string, ext: string) { return [book, path, name, ext]; }

  /** The topics. */
  @resource("help://{name}.{ext}/all") topics(name: string, ext: string) { return [name, ext]; }
}`;

const SERVER = `
import { serveStdio } from "toolcrib/mcp";
import { defineTool } from "toolcrib";
import { Shop } from "./shop.js";
const execute = ({ uris }: { uris: string[] }) => uris.forEach((uri) => server.resourceChanged(uri));
const change = defineTool({ name: "change", description: "", parameters: {}, execute });
const server: { resourceChanged(uri: string): void } = await serveStdio([new Shop(), change], {
  data: { user: { name: "ada" } },
  askUser: true,
  needsApproval: ({ name }) => name === "review",
});`;

/** Generates and compiles a shop with resources and prompts. Gives its classes, and a program that serves it over stdio. */
export async function buildShop() {
  const project = scratchProject({
    "shop.ts": SOURCE,
    "server.ts": SERVER,
    "tsconfig.json": tsconfig({ lib: ["es2022", "dom"] }),
  });
  const { warnings } = await project.generate();
  const settings = {
    absWorkingDir: project.root,
    bundle: true,
    packages: "external",
    target: "es2022",
  } as const;
  buildSync({ ...settings, entryPoints: ["server.ts"], format: "esm", outfile: "server.mjs" });
  const [{ text }] = buildSync({
    ...settings,
    entryPoints: ["shop.ts"],
    format: "cjs",
    write: false,
  }).outputFiles;
  const module = { exports: {} as Record<string, new () => object> };
  new Function("module", "require", text)(module, (name) => (name === "toolcrib" ? toolcrib : runtime));
  return { ...module.exports, project, warnings, server: project.path("server.mjs") };
}
