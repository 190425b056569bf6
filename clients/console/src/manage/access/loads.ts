/** The lists of people that several screens need. They are for administrators and auditors. */
import { lake, useAll } from "../../api/index.ts";

export const usePrincipals = () => useAll("principals", lake.identity.listPrincipals, {});

export const useGroups = () => useAll("groups", lake.identity.listGroups, {});
