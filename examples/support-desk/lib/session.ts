import { cookies } from "next/headers";
import { rows } from "./db";

export interface User {
  id: number;
  name: string;
}

export const SESSION_COOKIE = "session";

/** Who made this request, if they are signed in. */
export async function currentUser(): Promise<User | undefined> {
  const token = (await cookies()).get(SESSION_COOKIE)?.value ?? "";
  return rows<User>("select id, name from users join sessions on userId = id where token = ?", token)[0];
}
