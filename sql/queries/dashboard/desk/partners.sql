-- A fragment and its known partners, whose candidates are its own too. One row per fragment.
select $fragment_id::varchar as fragment_id
union
select partner_id from known_partners where fragment_id = $fragment_id
order by fragment_id
