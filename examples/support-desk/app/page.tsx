import { loadChat } from "../lib/chat";
import { rows } from "../lib/db";
import { currentUser, type User } from "../lib/session";
import { signIn, signOut } from "./actions";
import { Chat } from "./chat";

export default async function Page() {
  const user = await currentUser();
  return (
    <>
      <header>
        <h1>Tea shop support</h1>
        {user && (
          <form action={signOut}>
            <span>Signed in as {user.name}</span>
            <button>Sign out</button>
          </form>
        )}
      </header>
      {user ? <Chat key={user.id} stored={loadChat(user)} /> : <SignIn />}
    </>
  );
}

function SignIn() {
  return (
    <main>
      <form action={signIn} className="welcome">
        <h2>Welcome</h2>
        <p>Choose a demo account. Each sees only its own orders.</p>
        <div className="buttons">
          {rows<User>("select id, name from users").map(({ id, name }) => (
            <button key={id} name="user" value={id} className="primary">
              Sign in as {name}
            </button>
          ))}
        </div>
      </form>
    </main>
  );
}
