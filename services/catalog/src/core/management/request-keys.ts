import { RequestKeyService } from "@lakehouse/proto/internal";
import { serve, signedIn } from "../service/index.ts";
import { claimKey, releaseKey, renewKey } from "../service/request-keys.ts";

export const requestKeyApi = serve(RequestKeyService, { callers: ["gateway"] }, (catalog) => ({
  async claimKey({ digest }, call) {
    const { caller } = await signedIn(catalog, call);
    const { claimId, answer } = await claimKey(catalog, catalog.database, caller, call.idempotencyKey ?? "", digest);
    if (claimId) return { outcome: { case: "claimId", value: claimId } };
    return answer ? { outcome: { case: "answer", value: answer } } : {};
  },

  updateKey({ claimId, outcome }) {
    if (outcome.case === "failed") return releaseKey(catalog, claimId);
    return renewKey(catalog, catalog.database, claimId, outcome.value);
  },
}));
