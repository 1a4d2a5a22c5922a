-- What the mart was made from, in the order of the settings. One row per source.
select name, kind, file, credit, licence, date, rows_used, rows_refused from sources
