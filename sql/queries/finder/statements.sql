-- All that is said of pairs. One row per pair, both ways round.
select fragment_id, candidate_id, is_rejected, is_suggested, is_linked, is_disputed, verdict, sentences, relation
from pair_statements
