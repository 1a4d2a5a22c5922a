-- Every decision, as a colleague imports them. One row per decision.
select * from verdict_history order by verdict_id
