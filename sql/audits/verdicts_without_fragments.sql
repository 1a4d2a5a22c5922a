-- Verdicts name fragments that are not in the mart, perhaps because a mapping changed their ids.
-- They are kept, and count again once the ids are back. `status` lists them.
-- Warns.
-- Says: {who} judged {fragment_id_1} and {fragment_id_2}
select fragment_id_1, fragment_id_2, who from opinions where not both_in_mart
