// The SDK methods and types that become tools. `header` is the TypeScript that the types need, and
// `prepare` a command that makes them.

/** One case for each method of `client`: its parameter at `index` and its return type. */
function methods(client, paths, index = 0) {
  return paths
    .trim()
    .split(/\s+/)
    .map((path) => {
      const method =
        client +
        path
          .split(".")
          .map((key) => `["${key}"]`)
          .join("");
      return {
        name: path.replaceAll(".", "_"),
        type: `NonNullable<Parameters<${method}>[${index}]>`,
        result: `ReturnType<${method}>`,
      };
    });
}

/** One case for each table and each way of deriving a type from it. */
function perTable(tables, derivations) {
  return tables.flatMap((table) =>
    Object.entries(derivations).map(([name, typeOf]) => ({ name: `${name}_${table}`, type: typeOf(table) })),
  );
}

const TABLES = ["users", "orders", "products", "events", "files", "settings"];

const MODELS =
  "Customer Profile Address Order Line Product Category Review Payment Coupon Shipment Warehouse Stock";

const DYNAMODB = `BatchExecuteStatement BatchGetItem BatchWriteItem CreateBackup CreateGlobalTable CreateTable DeleteBackup
  DeleteItem DeleteTable DescribeTable DescribeTimeToLive ExecuteStatement ExecuteTransaction ExportTableToPointInTime
  GetItem ImportTable ListBackups ListTables PutItem PutResourcePolicy Query RestoreTableFromBackup
  RestoreTableToPointInTime Scan TagResource TransactGetItems TransactWriteItems UpdateItem UpdateTable UpdateTimeToLive`;

export const SDKS = {
  stripe: {
    header: `import type Stripe from "stripe";`,
    cases: [
      ...methods(
        "Stripe",
        `customers.create customers.list customers.search charges.create paymentIntents.create
        paymentIntents.list refunds.create products.create prices.create prices.list coupons.create invoices.create
        invoices.list invoiceItems.create subscriptions.create checkout.sessions.create paymentLinks.create payouts.create
        transfers.create setupIntents.create accounts.create taxRates.create webhookEndpoints.create`,
      ),
      ...methods(
        "Stripe",
        `customers.update paymentIntents.confirm subscriptions.update subscriptions.cancel invoices.pay
        products.update disputes.update`,
        1,
      ),
    ],
  },
  octokit: {
    header: `import type { Octokit } from "@octokit/rest";
type Without<T, K> = { [P in keyof T as P extends K ? never : P]: T[P] };`,
    cases: [
      ...methods(
        `Octokit["rest"]`,
        `issues.create issues.update issues.listForRepo issues.createComment issues.addLabels
        issues.setLabels pulls.create pulls.list pulls.merge pulls.createReview pulls.requestReviewers repos.get repos.update
        repos.createRelease repos.createOrUpdateFileContents repos.updateBranchProtection repos.createWebhook
        repos.createRepoRuleset git.createTree git.createCommit checks.create checks.update gists.create search.code
        actions.createWorkflowDispatch actions.listWorkflowRuns teams.create`,
      ),
      // The compiler sees these as open records, so their samples are checked against what `Omit` was meant to give.
      ...methods(`Octokit["rest"]`, "issues.create pulls.create repos.createRelease").map(
        ({ name, type }) => ({
          name: `${name}_here`,
          type: `Omit<${type}, "owner" | "repo">`,
          meant: `Without<${type}, "owner" | "repo">`,
        }),
      ),
    ],
  },
  slack: {
    header: `import type { WebClient } from "@slack/web-api";`,
    cases: methods(
      "WebClient",
      `chat.postMessage chat.update chat.delete chat.postEphemeral chat.scheduleMessage chat.unfurl
      chat.getPermalink conversations.create conversations.list conversations.history conversations.replies
      conversations.invite conversations.setTopic conversations.open users.list users.info users.profile.set reactions.add
      reactions.remove pins.add bookmarks.add files.list files.uploadV2 views.open views.publish search.messages
      reminders.add usergroups.create canvases.create canvases.edit`,
    ),
  },
  notion: {
    header: `import type { Client } from "@notionhq/client";`,
    cases: methods(
      "Client",
      `blocks.retrieve blocks.update blocks.delete blocks.children.append blocks.children.list
      databases.retrieve databases.create databases.update dataSources.retrieve dataSources.query dataSources.create
      dataSources.update pages.create pages.retrieve pages.update pages.move pages.updateMarkdown pages.properties.retrieve
      users.retrieve users.list comments.create comments.list comments.update fileUploads.create fileUploads.list
      fileUploads.send views.create views.update views.list search`,
    ),
  },
  dynamodb: {
    header: `import type * as db from "@aws-sdk/client-dynamodb";`,
    cases: DYNAMODB.split(/\s+/).map((name) => ({
      name,
      type: `db.${name}CommandInput`,
      result: `Promise<db.${name}CommandOutput>`,
    })),
  },
  drizzle: {
    header: `import type { PgInsertValue, PgUpdateSetSource } from "drizzle-orm/pg-core";
import type * as db from "../../fixtures/drizzle-tables.js";`,
    cases: perTable(TABLES, {
      insert: (table) => `typeof db.${table}.$inferInsert`,
      filter: (table) => `Partial<typeof db.${table}.$inferSelect>`,
      patch: (table) => `Partial<Omit<typeof db.${table}.$inferInsert, "id">>`,
      values: (table) => `PgInsertValue<typeof db.${table}>`,
      set: (table) => `PgUpdateSetSource<typeof db.${table}>`,
    }),
  },
  prisma: {
    prepare: "npx prisma generate --schema fixtures/shop.prisma",
    header: `import type { Prisma } from "../prisma-client/client.js";`,
    cases: perTable(MODELS.split(" "), {
      create: (model) => `Prisma.${model}CreateInput`,
      update: (model) => `Prisma.${model}UpdateInput`,
      where: (model) => `Prisma.${model}WhereInput`,
    }),
  },
  kysely: {
    header: `import type { Insertable, InsertObject, Selectable, Updateable, UpdateObject } from "kysely";
import type { Database } from "../../fixtures/kysely-tables.js";`,
    cases: perTable(TABLES, {
      insert: (table) => `Insertable<Database["${table}"]>`,
      filter: (table) => `Partial<Selectable<Database["${table}"]>>`,
      patch: (table) => `Updateable<Database["${table}"]>`,
      values: (table) => `InsertObject<Database, "${table}">`,
      set: (table) => `UpdateObject<Database, "${table}">`,
    }),
  },
};
