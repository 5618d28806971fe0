"use server";
import { cookies } from "next/headers";
import { change } from "../lib/db";
import { SESSION_COOKIE } from "../lib/session";

/** The demo asks for no password. Put your own sign-in here. */
export async function signIn(form: FormData): Promise<void> {
  const token = crypto.randomUUID();
  if (change("insert into sessions select ?, id from users where id = ?", token, Number(form.get("user"))))
    (await cookies()).set(SESSION_COOKIE, token, { httpOnly: true, sameSite: "lax" });
}

export async function signOut(): Promise<void> {
  const jar = await cookies();
  change("delete from sessions where token = ?", jar.get(SESSION_COOKIE)?.value ?? "");
  jar.delete(SESSION_COOKIE);
}
