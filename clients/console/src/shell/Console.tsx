import { loadSession, sessionKey, useLoad } from "../api/index.ts";
import { Loaded } from "../ui/index.ts";
import { Shell } from "./Shell.tsx";
import { SignIn } from "./SignIn.tsx";

export function Console() {
  const session = useLoad(sessionKey, loadSession, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <Loaded load={session}>
      {({ caller, ...ways }) =>
        caller?.principal && caller.token ? <Shell me={caller.principal} token={caller.token} /> : <SignIn {...ways} />
      }
    </Loaded>
  );
}
