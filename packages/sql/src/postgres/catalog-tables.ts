/** The tables of `pg_catalog` that Postgres clients ask for, with the columns of Postgres 15 that they use. */

const engineTypes: Record<string, string> = {
  o: "BIGINT",
  i: "INTEGER",
  b: "BOOLEAN",
  f: "FLOAT",
  os: "BIGINT[]",
  is: "INTEGER[]",
  ts: "VARCHAR[]",
};

/** A column is text, unless one of the codes above follows its name. */
function columns(list: string): Record<string, string> {
  const named = list.trim().split(/\s+/);
  return Object.fromEntries(
    named.map((each) => each.split(":")).map(([name, code = ""]) => [name, engineTypes[code] ?? "VARCHAR"]),
  );
}

/** `condef`, `inddefs` and `indoptiontext` are our own. They hold what Postgres computes as it answers. */
export const catalogTables = {
  pg_am: columns("oid:o amname amtype"),
  pg_attrdef: columns("oid:o adrelid:o adnum:i adbin"),
  pg_attribute: columns(`attrelid:o attname atttypid:o attstattarget:i attlen:i attnum:i attndims:i atttypmod:i
    attstorage attcompression attnotnull:b atthasdef:b attidentity attgenerated attisdropped:b attislocal:b
    attinhcount:i attcollation:o attacl:ts attoptions:ts attfdwoptions:ts`),
  pg_auth_members: columns("roleid:o member:o grantor:o admin_option:b"),
  pg_class: columns(`oid:o relname relnamespace:o reltype:o reloftype:o relowner:o relam:o relfilenode:o
    reltablespace:o relpages:i reltuples:f reltoastrelid:o relhasindex:b relisshared:b relpersistence relkind
    relnatts:i relchecks:i relhasrules:b relhastriggers:b relhassubclass:b relrowsecurity:b relforcerowsecurity:b
    relispopulated:b relreplident relispartition:b relacl:ts reloptions:ts relpartbound`),
  pg_collation: columns("oid:o collname collnamespace:o collowner:o collencoding:i collcollate collctype"),
  pg_constraint: columns(`oid:o conname connamespace:o contype condeferrable:b condeferred:b convalidated:b conrelid:o
    contypid:o conindid:o conparentid:o confrelid:o confupdtype confdeltype confmatchtype conislocal:b connoinherit:b
    conkey:is confkey:is conbin condef`),
  pg_database: columns(`oid:o datname datdba:o encoding:i datlocprovider datistemplate:b datallowconn:b datconnlimit:i
    dattablespace:o datcollate datctype daticulocale datacl:ts`),
  pg_depend: columns("classid:o objid:o objsubid:i refclassid:o refobjid:o refobjsubid:i deptype"),
  pg_description: columns("objoid:o classoid:o objsubid:i description"),
  pg_enum: columns("oid:o enumtypid:o enumsortorder:f enumlabel"),
  pg_extension: columns("oid:o extname extowner:o extnamespace:o extversion"),
  pg_foreign_table: columns("ftrelid:o ftserver:o ftoptions:ts"),
  pg_index: columns(`indexrelid:o indrelid:o indnatts:i indnkeyatts:i indisunique:b indnullsnotdistinct:b
    indisprimary:b indisexclusion:b indimmediate:b indisclustered:b indisvalid:b indisready:b indislive:b
    indisreplident:b indkey:is indcollation:os indclass:os indoption:is indexprs indpred inddefs:ts indoptiontext`),
  pg_indexes: columns("schemaname tablename indexname tablespace indexdef"),
  pg_inherits: columns("inhrelid:o inhparent:o inhseqno:i inhdetachpending:b"),
  pg_matviews: columns("schemaname matviewname matviewowner tablespace hasindexes:b ispopulated:b definition"),
  pg_namespace: columns("oid:o nspname nspowner:o nspacl:ts"),
  pg_opclass: columns("oid:o opcmethod:o opcname opcnamespace:o opcintype:o opcdefault:b"),
  pg_policy: columns("oid:o polname polrelid:o polcmd polpermissive:b polroles:os polqual polwithcheck"),
  pg_proc: columns(`oid:o proname pronamespace:o proowner:o prolang:o prokind proretset:b prorettype:o proargtypes:os
    proallargtypes:os proargmodes:ts proargnames:ts prosrc`),
  pg_publication: columns("oid:o pubname pubowner:o puballtables:b"),
  pg_publication_namespace: columns("oid:o pnpubid:o pnnspid:o"),
  pg_publication_rel: columns("oid:o prpubid:o prrelid:o prqual prattrs:is"),
  pg_range: columns("rngtypid:o rngsubtype:o rngmultitypid:o"),
  pg_rewrite: columns("oid:o rulename ev_class:o ev_type ev_enabled is_instead:b"),
  pg_roles: columns(`oid:o rolname rolsuper:b rolinherit:b rolcreaterole:b rolcreatedb:b rolcanlogin:b
    rolreplication:b rolconnlimit:i rolvaliduntil rolbypassrls:b`),
  pg_sequence: columns("seqrelid:o seqtypid:o seqstart:o seqincrement:o seqmax:o seqmin:o seqcache:o seqcycle:b"),
  pg_settings: columns("name setting"),
  pg_shdescription: columns("objoid:o classoid:o description"),
  pg_stat_user_tables: columns("relid:o schemaname relname n_live_tup:o"),
  pg_statistic_ext: columns("oid:o stxrelid:o stxname stxnamespace:o stxowner:o stxstattarget:i stxkeys:is stxkind:ts"),
  pg_tables: columns(`schemaname tablename tableowner tablespace hasindexes:b hasrules:b hastriggers:b
    rowsecurity:b`),
  pg_tablespace: columns("oid:o spcname spcowner:o"),
  pg_trigger: columns("oid:o tgrelid:o tgparentid:o tgname tgfoid:o tgtype:i tgenabled tgisinternal:b"),
  pg_type: columns(`oid:o typname typnamespace:o typowner:o typlen:i typtype typcategory typisdefined:b typdelim
    typrelid:o typelem:o typarray:o typinput typreceive typnotnull:b typbasetype:o typtypmod:i typndims:i
    typcollation:o typdefault`),
  pg_views: columns("schemaname viewname viewowner definition"),
};

export type CatalogTable = keyof typeof catalogTables;

export const isCatalogTable = (name: string): name is CatalogTable => Object.hasOwn(catalogTables, name);

/** Postgres's own numbers, which some clients spell out. */
export const systemOids = { pg_catalog: 11, pg_type: 1247, pg_class: 1259, pg_constraint: 2606, pg_namespace: 2615 };
