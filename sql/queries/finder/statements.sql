-- All that is said of pairs. One row per pair, both ways round.
select * from pair_statements
