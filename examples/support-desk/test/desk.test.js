// Drives the built desk in Chromium. Set CHROMIUM to its path, if that is not /usr/bin/chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import Database from "libsql";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "support-desk-"));
const DESK_DB = join(folder, "desk.db");
let server, url, browser;

async function startServer(port = "0") {
  const args = ["node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1", "--port", port];
  server = spawn(process.execPath, args, {
    env: { ...process.env, DESK_DB },
    stdio: ["ignore", "pipe", "inherit"],
  });
  let output = "";
  await new Promise((resolve, reject) => {
    server.once("exit", () => reject(new Error(`The server ended:\n${output}`)));
    server.stdout.on("data", (chunk) => (output += chunk).includes("Ready") && resolve());
  });
  [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
}

async function stopServer() {
  if (server?.kill("SIGKILL")) await once(server, "exit");
}

before(async () => {
  await startServer();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});

after(async () => {
  await browser?.close();
  await stopServer();
  rmSync(folder, { recursive: true });
});

async function signIn(name) {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(url);
  await page.getByRole("button", { name: `Sign in as ${name}` }).click();
  await idle(page);
  return page;
}

const idle = (page) => page.locator("main[aria-busy=false]").waitFor();
const card = (page, name) => page.getByRole("region", { name }).last();
const refunds = () => new Database(DESK_DB).prepare("select orderId, cents, reason from refunds").raw().all();

async function ask(page, text) {
  await idle(page);
  await page.getByLabel("Message").fill(text);
  await page.getByRole("button", { name: "Send" }).click();
}

test("a customer reaches only their own orders, and only what the type lists", async () => {
  assert.equal((await fetch(`${url}/api/chat`, { method: "POST" })).status, 401);
  const page = await signIn("Kim");
  await ask(page, "Show my orders");
  await page.getByText("Those are your orders.").waitFor();
  assert.deepEqual(await card(page, "Orders").getByRole("rowheader").allInnerTexts(), ["B-2001"]);
  const nextRequest = page.waitForRequest("**/api/chat");
  await ask(page, "Where is A-1002?");
  assert.match((await nextRequest).postData(), /Bamboo whisk/);
  assert.doesNotMatch((await nextRequest).postData(), /supplierCents/);
  await page.getByText("You have no order A-1002.").waitFor();
});

test("a generator's items appear while it runs", async () => {
  const page = await signIn("Ada");
  await ask(page, "Where is A-1002?");
  await card(page, "Tracking")
    .filter({ hasText: "Packed" })
    .filter({ hasText: "Asking the carrier" })
    .waitFor();
  await page.getByText("That is all the carrier has so far.").waitFor();
  assert.equal(await card(page, "Tracking").getByRole("listitem").count(), 3);
  await idle(page);
});

test("the card shows the defaults, and a declined refund does not run", async () => {
  const page = await signIn("Ada");
  await ask(page, "Refund A-1001");
  await page.getByRole("button", { name: "Decline" }).click();
  await page.getByText("All right, nothing was refunded.").waitFor();
  assert.match(await card(page, "Refund").innerText(), /\$5\.00[^]*A-1001[^]*goodwill[^]*Declined/);
  assert.deepEqual(refunds(), []);
  await idle(page);
});

test("an approval outlasts a restart, and runs once and only as it was shown", async () => {
  const page = await signIn("Ada");
  await ask(page, "Refund $20 on A-1001, it came damaged");
  await page.getByRole("button", { name: "Approve" }).waitFor();
  await idle(page);
  await stopServer();
  await startServer(new URL(url).port);
  await page.reload({ waitUntil: "networkidle" });

  const approval = page.waitForRequest("**/api/chat");
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByText("Refunded $20.00. $28.00 of the order is left.").waitFor();
  await idle(page);
  const body = (await approval).postData();
  const post = async (data) =>
    (await page.request.post(`${url}/api/chat`, { data: JSON.parse(data) })).text();
  assert.match(await post(body), /used already/);
  assert.match(await post(body.replaceAll('"cents":2000', '"cents":2500')), /"type":"error"/);
  assert.deepEqual(refunds(), [["A-1001", 2000, "damaged"]]);
});
