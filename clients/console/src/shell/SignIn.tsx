import { useState } from "react";
import { keepFragment, type Session, signIn, useTask } from "../api/index.ts";
import { Button, Failure, Form, Notice, TextField } from "../ui/index.ts";
import logo from "./logo.svg";

export function SignIn({ singleSignOn, spentInvitation }: Omit<Session, "caller">) {
  const [token, setToken] = useState("");
  // A new page keeps nothing of whoever was signed in before.
  const signingIn = useTask(() => signIn(token.trim()).then(() => location.reload()));
  const here = encodeURIComponent(location.pathname + location.search);
  return (
    <main className="sign-in">
      <title>Sign in · Lakehouse</title>
      <Form className="card stack" onSubmit={() => signingIn.run()}>
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Lakehouse</h1>
        {spentInvitation && (
          <Notice tone="warning">
            That link works once, for an hour. Start the lake again for a new one, or paste the token from its
            admin.token file.
          </Notice>
        )}
        {singleSignOn && (
          <a className="button primary" href={`/auth/login?next=${here}`} onClick={keepFragment}>
            Continue with single sign-on
          </a>
        )}
        <TextField
          label={singleSignOn ? "Or use a token" : "Token"}
          hint="An administrator can make you one."
          type="password"
          value={token}
          onChange={setToken}
          pattern="\s*[!-~]+\s*"
          required
          autoFocus={!singleSignOn}
        />
        <Failure error={signingIn.error} />
        <Button type="submit" tone={singleSignOn ? undefined : "primary"} busy={signingIn.isPending}>
          Sign in
        </Button>
      </Form>
    </main>
  );
}
