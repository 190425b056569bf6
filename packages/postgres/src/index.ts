export { provision, urlFor } from "./provision.ts";
export { type PostgresOptions, startPostgres } from "./server.ts";
export { type TetherOptions, tether } from "./tether.ts";
