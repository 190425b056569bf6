/** The tables of `pg_catalog` that Postgres clients ask for, with the columns of Postgres 15. */

/** By its code, a column's type in Postgres and in the engine. */
const types = {
  "": ["text", "VARCHAR"],
  n: ["name", "VARCHAR"],
  c: ["char", "VARCHAR"],
  b: ["bool", "BOOLEAN"],
  s: ["int2", "SMALLINT"],
  i: ["int4", "INTEGER"],
  l: ["int8", "BIGINT"],
  f: ["float4", "FLOAT"],
  o: ["oid", "BIGINT"],
  p: ["regproc", "BIGINT"],
  z: ["timestamptz", "TIMESTAMP WITH TIME ZONE"],
  ts: ["_text", "VARCHAR[]"],
  ss: ["_int2", "SMALLINT[]"],
  os: ["_oid", "BIGINT[]"],
  sv: ["int2vector", "SMALLINT[]"],
  ov: ["oidvector", "BIGINT[]"],
} as const;

/** Those called `pg_lakehouse_…` are our own. They hold what Postgres's functions compute as they answer. */
const definitions = {
  pg_aggregate: "aggfnoid:p aggkind:c aggnumdirectargs:s aggtransfn:p aggfinalfn:p aggtranstype:o agginitval",
  pg_am: "oid:o amname:n amhandler:p amtype:c",
  pg_attrdef: "oid:o adrelid:o adnum:s adbin",
  pg_attribute: `attrelid:o attname:n atttypid:o attstattarget:i attlen:s attnum:s attndims:i attcacheoff:i atttypmod:i
    attbyval:b attalign:c attstorage:c attcompression:c attnotnull:b atthasdef:b atthasmissing:b attidentity:c
    attgenerated:c attisdropped:b attislocal:b attinhcount:i attcollation:o attacl:ts attoptions:ts attfdwoptions:ts
    attmissingval`,
  pg_auth_members: "roleid:o member:o grantor:o admin_option:b",
  pg_available_extensions: "name:n default_version installed_version comment",
  pg_class: `oid:o relname:n relnamespace:o reltype:o reloftype:o relowner:o relam:o relfilenode:o reltablespace:o
    relpages:i reltuples:f relallvisible:i reltoastrelid:o relhasindex:b relisshared:b relpersistence:c relkind:c
    relnatts:s relchecks:s relhasrules:b relhastriggers:b relhassubclass:b relrowsecurity:b relforcerowsecurity:b
    relispopulated:b relreplident:c relispartition:b relrewrite:o relfrozenxid:o relminmxid:o relacl:ts reloptions:ts
    relpartbound`,
  pg_collation: `oid:o collname:n collnamespace:o collowner:o collprovider:c collisdeterministic:b collencoding:i
    collcollate collctype colliculocale collversion`,
  pg_constraint: `oid:o conname:n connamespace:o contype:c condeferrable:b condeferred:b convalidated:b conrelid:o
    contypid:o conindid:o conparentid:o confrelid:o confupdtype:c confdeltype:c confmatchtype:c conislocal:b
    coninhcount:i connoinherit:b conkey:ss confkey:ss conpfeqop:os conppeqop:os conffeqop:os confdelsetcols:ss
    conexclop:os conbin`,
  pg_conversion: "oid:o conname:n connamespace:o conowner:o conforencoding:i contoencoding:i conproc:p condefault:b",
  pg_database: `oid:o datname:n datdba:o encoding:i datlocprovider:c datistemplate:b datallowconn:b datconnlimit:i
    datfrozenxid:o datminmxid:o dattablespace:o datcollate datctype daticulocale datcollversion datacl:ts`,
  pg_default_acl: "oid:o defaclrole:o defaclnamespace:o defaclobjtype:c defaclacl:ts",
  pg_depend: "classid:o objid:o objsubid:i refclassid:o refobjid:o refobjsubid:i deptype:c",
  pg_description: "objoid:o classoid:o objsubid:i description",
  pg_enum: "oid:o enumtypid:o enumsortorder:f enumlabel:n",
  pg_event_trigger: "oid:o evtname:n evtevent:n evtowner:o evtfoid:o evtenabled:c evttags:ts",
  pg_extension: "oid:o extname:n extowner:o extnamespace:o extrelocatable:b extversion extconfig:os extcondition:ts",
  pg_foreign_data_wrapper: "oid:o fdwname:n fdwowner:o fdwhandler:o fdwvalidator:o fdwacl:ts fdwoptions:ts",
  pg_foreign_server: "oid:o srvname:n srvowner:o srvfdw:o srvtype srvversion srvacl:ts srvoptions:ts",
  pg_foreign_table: "ftrelid:o ftserver:o ftoptions:ts",
  pg_index: `indexrelid:o indrelid:o indnatts:s indnkeyatts:s indisunique:b indnullsnotdistinct:b indisprimary:b
    indisexclusion:b indimmediate:b indisclustered:b indisvalid:b indcheckxmin:b indisready:b indislive:b
    indisreplident:b indkey:sv indcollation:ov indclass:ov indoption:sv indexprs indpred`,
  pg_indexes: "schemaname:n tablename:n indexname:n tablespace:n indexdef",
  pg_inherits: "inhrelid:o inhparent:o inhseqno:i inhdetachpending:b",
  pg_lakehouse_definitions: "oid:o part:i definition",
  pg_lakehouse_objects: "oid:o kind schema_name name privileges:ts",
  pg_lakehouse_sizes: "oid:o bytes:l",
  pg_language: `oid:o lanname:n lanowner:o lanispl:b lanpltrusted:b lanplcallfoid:o laninline:o lanvalidator:o
    lanacl:ts`,
  pg_matviews: "schemaname:n matviewname:n matviewowner:n tablespace:n hasindexes:b ispopulated:b definition",
  pg_namespace: "oid:o nspname:n nspowner:o nspacl:ts",
  pg_opclass: "oid:o opcmethod:o opcname:n opcnamespace:o opcowner:o opcfamily:o opcintype:o opcdefault:b opckeytype:o",
  pg_partitioned_table: `partrelid:o partstrat:c partnatts:s partdefid:o partattrs:sv partclass:ov partcollation:ov
    partexprs`,
  pg_policies: "schemaname:n tablename:n policyname:n permissive roles:ts cmd qual with_check",
  pg_policy: "oid:o polname:n polrelid:o polcmd:c polpermissive:b polroles:os polqual polwithcheck",
  pg_proc: `oid:o proname:n pronamespace:o proowner:o prolang:o procost:f prorows:f provariadic:o prosupport:p prokind:c
    prosecdef:b proleakproof:b proisstrict:b proretset:b provolatile:c proparallel:c pronargs:s pronargdefaults:s
    prorettype:o proargtypes:ov proallargtypes:os proargmodes:ts proargnames:ts proargdefaults protrftypes:os prosrc
    probin prosqlbody proconfig:ts proacl:ts`,
  pg_publication: "oid:o pubname:n pubowner:o puballtables:b",
  pg_publication_namespace: "oid:o pnpubid:o pnnspid:o",
  pg_publication_rel: "oid:o prpubid:o prrelid:o prqual prattrs:sv",
  pg_range: "rngtypid:o rngsubtype:o rngmultitypid:o rngcollation:o rngsubopc:o rngcanonical:p rngsubdiff:p",
  pg_rewrite: "oid:o rulename:n ev_class:o ev_type:c ev_enabled:c is_instead:b ev_qual ev_action",
  pg_roles: `rolname:n rolsuper:b rolinherit:b rolcreaterole:b rolcreatedb:b rolcanlogin:b rolreplication:b
    rolconnlimit:i rolpassword rolvaliduntil:z rolbypassrls:b rolconfig:ts oid:o`,
  pg_sequence: "seqrelid:o seqtypid:o seqstart:l seqincrement:l seqmax:l seqmin:l seqcache:l seqcycle:b",
  pg_sequences: `schemaname:n sequencename:n sequenceowner:n data_type start_value:l min_value:l max_value:l
    increment_by:l cycle:b cache_size:l last_value:l`,
  pg_settings: `name setting unit category short_desc extra_desc context vartype source min_val max_val enumvals:ts
    boot_val reset_val sourcefile sourceline:l pending_restart:b`,
  pg_shdescription: "objoid:o classoid:o description",
  pg_stat_user_tables: `relid:o schemaname:n relname:n seq_scan:l seq_tup_read:l idx_scan:l idx_tup_fetch:l n_tup_ins:l
    n_tup_upd:l n_tup_del:l n_tup_hot_upd:l n_live_tup:l n_dead_tup:l n_mod_since_analyze:l n_ins_since_vacuum:l
    last_vacuum:z last_autovacuum:z last_analyze:z last_autoanalyze:z vacuum_count:l autovacuum_count:l
    analyze_count:l autoanalyze_count:l`,
  pg_statistic_ext: "oid:o stxrelid:o stxname:n stxnamespace:o stxowner:o stxstattarget:i stxkeys:sv stxkind:ts",
  pg_tables: "schemaname:n tablename:n tableowner:n tablespace:n hasindexes:b hasrules:b hastriggers:b rowsecurity:b",
  pg_tablespace: "oid:o spcname:n spcowner:o spcacl:ts spcoptions:ts",
  pg_trigger: `oid:o tgrelid:o tgparentid:o tgname:n tgfoid:o tgtype:s tgenabled:c tgisinternal:b tgconstrrelid:o
    tgconstrindid:o tgconstraint:o tgdeferrable:b tginitdeferred:b tgnargs:s tgattr:sv tgargs tgqual tgoldtable:n
    tgnewtable:n`,
  pg_type: `oid:o typname:n typnamespace:o typowner:o typlen:s typbyval:b typtype:c typcategory:c typispreferred:b
    typisdefined:b typdelim:c typrelid:o typsubscript:p typelem:o typarray:o typinput:p typoutput:p typreceive:p
    typsend:p typmodin:p typmodout:p typanalyze:p typalign:c typstorage:c typnotnull:b typbasetype:o typtypmod:i
    typndims:i typcollation:o typdefaultbin typdefault typacl:ts`,
  pg_user: `usename:n usesysid:o usecreatedb:b usesuper:b userepl:b usebypassrls:b passwd valuntil:z useconfig:ts`,
  pg_views: "schemaname:n viewname:n viewowner:n definition",
};

export type CatalogTable = keyof typeof definitions;

export interface CatalogColumn {
  name: string;
  /** As in `pg_type`. */
  type: string;
  engine: string;
}

export const isCatalogTable = (name: string): name is CatalogTable => Object.hasOwn(definitions, name);

/** For names with spaces between. Each is text, unless a colon and one of the codes above follow it. */
export function columnsListed(list: string): CatalogColumn[] {
  return list.split(/\s+/).map((each) => {
    const [name = "", code = ""] = each.split(":");
    const [type, engine] = types[code as keyof typeof types];
    return { name, type, engine };
  });
}

export const catalogColumns = (table: CatalogTable): CatalogColumn[] => columnsListed(definitions[table]);

/** Postgres's own numbers for the tables whose rows others refer to. Some clients spell them out. */
export const systemOids = {
  pg_type: 1247,
  pg_attribute: 1249,
  pg_proc: 1255,
  pg_class: 1259,
  pg_database: 1262,
  pg_attrdef: 2604,
  pg_constraint: 2606,
  pg_namespace: 2615,
  pg_rewrite: 2618,
  pg_trigger: 2620,
  pg_extension: 3079,
} satisfies Partial<Record<CatalogTable, number>>;

export const catalogSchemaOid = 11;
