-- The words of some stored clauses. One row per clause.
select clause_id, words from finder_clauses where clause_id in (select unnest($ids::integer[]))
