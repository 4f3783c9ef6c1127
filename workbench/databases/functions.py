"""What a statement may call. Each computes from its arguments alone, or tells the time; none reads or changes more."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A bracket after one of these is syntax, or a type's size.
SYNTAX = _names("""
    select from where and or not in exists any all some as on using join lateral over filter group by having when then
    else case between like ilike rlike regexp similar to is distinct union intersect except values limit offset top
    first next rollup cube sets materialized array row interval for zone escape div mod xor against symmetric overlaps
    both leading trailing placing rows range groups apply pivot unpivot system bernoulli tablesample repeatable qualify
    numeric decimal dec float char character varying varchar nchar nvarchar binary varbinary bit time timestamp
    timestamptz datetime datetime2 datetimeoffset number varchar2
""")

_EVERYWHERE = _names("""
    count sum avg min max stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp median mode
    percentile_cont percentile_disc regr_slope regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx regr_sxy
    regr_syy any_value bit_and bit_or bit_xor bool_and bool_or every string_agg array_agg group_concat listagg grouping
    grouping_id count_if approx_count_distinct
    row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
    cast try_cast convert coalesce nullif ifnull isnull nvl if iif greatest least
    abs ceil ceiling floor round trunc truncate sign sqrt cbrt power pow exp ln log log2 log10 pi degrees radians sin
    cos tan cot asin acos atan atan2 sinh cosh tanh random rand width_bucket
    lower upper length char_length character_length octet_length bit_length trim ltrim rtrim btrim lpad rpad left right
    substr substring position instr concat concat_ws replace reverse repeat translate initcap split_part ascii chr
    unicode format md5 hex soundex overlay starts_with regexp_replace regexp_like regexp_substr regexp_instr
    regexp_count now current_date current_time current_timestamp localtime localtimestamp extract date year quarter
    month week day hour minute second date_trunc date_part date_add date_sub dateadd datediff date_diff add_months
    months_between last_day to_char to_date to_number to_timestamp
    json_value json_query json_object json_array json_extract json_arrayagg json_objectagg json_exists json_array_length
""")

_OF_DIALECT = {
    "postgres": _names("""
        age date_bin date_subtract make_date make_time make_timestamp make_timestamptz make_interval justify_days
        justify_hours justify_interval isfinite timezone clock_timestamp statement_timestamp transaction_timestamp
        gcd lcm scale trim_scale num_nulls num_nonnulls strpos normalize to_hex encode decode sha256 quote_literal
        regexp_match regexp_matches regexp_split_to_array regexp_split_to_table string_to_array string_to_table
        generate_series generate_subscripts unnest cardinality array_length array_lower array_upper array_position
        array_positions array_append array_prepend array_cat array_remove array_replace array_to_string array_to_json
        to_json to_jsonb row_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_build_object
        jsonb_build_object json_build_array jsonb_build_array json_each jsonb_each json_each_text jsonb_each_text
        json_array_elements jsonb_array_elements json_array_elements_text jsonb_array_elements_text jsonb_array_length
        json_extract_path jsonb_extract_path json_extract_path_text jsonb_extract_path_text json_object_keys
        jsonb_object_keys json_typeof jsonb_typeof jsonb_path_query jsonb_path_query_first jsonb_path_query_array
        jsonb_path_exists jsonb_strip_nulls json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset
        to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank
        int4range int8range numrange daterange tsrange tstzrange isempty lower_inf upper_inf host masklen pg_typeof
        int2 int4 int8 float4 float8 text bool factorial min_scale sind cosd tand asind acosd atand atan2d quote_ident
        quote_nullable to_ascii convert_to convert_from sha512 family network enum_range enum_first enum_last
        array_dims array_ndims array_fill trim_array range_agg range_merge upper_inc lower_inc ts_headline ts_rank_cd
        jsonb_pretty jsonb_set jsonb_insert jsonb_exists jsonb_exists_any jsonb_exists_all jsonb_contains jsonb_object
        jsonb_path_match json_strip_nulls
    """),
    "mysql": _names("""
        std curdate curtime sysdate utc_date utc_time utc_timestamp adddate subdate addtime subtime timediff
        timestampadd timestampdiff date_format time_format str_to_date dayname monthname dayofmonth dayofweek
        dayofyear weekday weekofyear yearweek microsecond makedate maketime period_add period_diff to_days from_days
        to_seconds unix_timestamp from_unixtime sec_to_time time_to_sec convert_tz lcase ucase locate mid
        substring_index field elt find_in_set strcmp space ord unhex conv crc32 sha1 sha2 match json_unquote
        json_length json_contains json_contains_path json_keys json_type json_valid json_overlaps
        json_search json_depth json_quote json_set json_insert json_replace json_remove json_merge_patch json_table
        columns insert quote bin oct bit_count to_base64 from_base64 get_format inet_aton inet_ntoa bin_to_uuid
        uuid_to_bin
    """),
    "tsql": _names("""
        count_big stdev stdevp var varp approx_percentile_cont approx_percentile_disc try_convert parse try_parse choose
        square atn2 len datalength charindex patindex stuff str space replicate string_split isnumeric isdate getdate
        getutcdate sysdatetime sysutcdatetime sysdatetimeoffset datepart datename datetrunc date_bucket datediff_big
        datefromparts datetimefromparts datetime2fromparts eomonth switchoffset todatetimeoffset isjson generate_series
    """),
    "sqlite": _names("total strftime julianday unixepoch printf typeof json_each json_type"),
    "oracle": _names("decode nvl2 next_day numtodsinterval numtoyminterval ratio_to_report"),
}


def harmless(dialect: str) -> frozenset[str]:
    return _EVERYWHERE | _OF_DIALECT.get(dialect, frozenset())
