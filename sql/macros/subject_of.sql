-- The first heading of a title, unless it says nothing.
create or replace temp macro subject_of(title) as
nullif(nullif(trim(regexp_extract(title, '^[^;:,(?]*')), ''), 'Genizah Fragment')
