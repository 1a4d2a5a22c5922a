-- Those of some names that are one person with another name. One row per name.
select name from unnest($1::varchar[]) as given(name) where genizah_person(name) = genizah_person($2::varchar)
