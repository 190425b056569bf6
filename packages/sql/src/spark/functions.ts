/**
 * The functions of Spark that a statement may call: those that compute from their arguments alone.
 *
 * Left out on purpose are those that call Java (`reflect`, `java_method`), take a name or SQL as a value (`identifier`),
 * tell of files or of the cluster (`input_file_name`, `current_user`, `version`), take options that can name a path or a
 * URL (XML, CSV, Avro, protobuf), or take a type as text, which can name a class (`variant_get`).
 */
const names = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** They give rows, and may also stand in FROM. */
export const generators = names(
  "explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple",
);

const aggregates = `any any_value approx_count_distinct approx_percentile array_agg avg bit_and bit_or bit_xor bool_and
  bool_or collect_list collect_set corr count count_if covar_pop covar_samp every first first_value grouping grouping_id
  histogram_numeric kurtosis last last_value listagg max max_by mean median min min_by mode percentile percentile_approx
  percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
  regr_syy skewness some std stddev stddev_pop stddev_samp string_agg sum try_avg try_sum var_pop var_samp variance`;

const windows = "cume_dist dense_rank lag lead nth_value ntile percent_rank rank row_number";

const conditions = `assert_true coalesce equal_null if ifnull isnan isnotnull isnull nanvl nullif nullifzero nvl nvl2
  raise_error zeroifnull`;

const conversions = `bigint binary boolean cast date decimal double float int smallint string timestamp tinyint try_cast
  typeof`;

const numbers = `abs acos acosh asin asinh atan atan2 atanh bin bit_count bit_get bround cbrt ceil ceiling conv cos cosh
  cot csc degrees e exp expm1 factorial floor getbit greatest hex hypot least ln log log10 log1p log2 mod negative pi pmod
  positive pow power radians rand randn random rint round sec shiftleft shiftright shiftrightunsigned sign signum sin sinh
  sqrt tan tanh try_add try_divide try_mod try_multiply try_subtract unhex width_bucket`;

const texts = `ascii base64 bit_length btrim char char_length character_length chr concat concat_ws contains crc32 decode
  elt encode endswith find_in_set format_number format_string hash ilike initcap instr lcase left len length levenshtein
  like locate lower lpad ltrim mask md5 octet_length overlay parse_url position printf regexp regexp_count regexp_extract
  regexp_extract_all regexp_instr regexp_like regexp_replace regexp_substr repeat replace reverse right rlike rpad rtrim
  sha sha1 sha2 soundex space split split_part startswith substr substring substring_index to_binary to_char to_number
  to_varchar translate trim try_parse_url try_to_binary try_to_number try_url_decode ucase unbase64 upper url_decode
  url_encode uuid xxhash64`;

const times = `add_months convert_timezone curdate current_date current_timestamp current_timezone date_add date_diff
  date_format date_from_unix_date date_part date_sub date_trunc dateadd datediff datepart day dayname dayofmonth dayofweek
  dayofyear extract from_unixtime from_utc_timestamp hour last_day localtimestamp make_date make_dt_interval make_interval
  make_timestamp make_timestamp_ltz make_timestamp_ntz make_ym_interval minute month monthname months_between next_day now
  quarter second session_window timediff timestamp_micros timestamp_millis timestamp_seconds timestampadd timestampdiff
  to_date to_timestamp to_timestamp_ltz to_timestamp_ntz to_unix_timestamp to_utc_timestamp trunc try_to_timestamp
  unix_date unix_micros unix_millis unix_seconds unix_timestamp weekday weekofyear window window_time year`;

const collections = `aggregate array array_append array_compact array_contains array_distinct array_except array_insert
  array_intersect array_join array_max array_min array_position array_prepend array_remove array_repeat array_size
  array_sort array_union arrays_overlap arrays_zip cardinality element_at exists filter flatten forall get map map_concat
  map_contains_key map_entries map_filter map_from_arrays map_from_entries map_keys map_values map_zip_with named_struct
  reduce sequence shuffle size slice sort_array str_to_map struct transform transform_keys transform_values
  try_element_at zip_with`;

const json = "from_json get_json_object json_array_length json_object_keys to_json";

export const functions = names(
  [aggregates, windows, conditions, conversions, numbers, texts, times, collections, json].join(" "),
);
