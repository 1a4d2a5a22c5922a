-- A random number that a text fixes. md5, because hash() changes between DuckDB versions.
-- It equals md5_number_lower, which goes through text and takes over three times as long.
create or replace temp macro lottery(text) as (md5_number(text) >> 64)::ubigint
