-- The fragments of each known or proposed manuscript, in order, with the verdicts as they stand now.
-- What the last run proposed is cut off again if it has come to hold a barred pair, or one passage twice.
-- One row per fragment that is in a manuscript.
-- View.
with recursive leaves as materialized (
    select
        coalesce(known.fragment_id, stored.fragment_id) as fragment_id,
        coalesce(known.book_id, stored.fragment_id) as book_id,
        stored.manuscript_id, stored.turn, stored.matches_id, stored.score
    from known_books as known
    full join (select * from proposed_leaves semi join fragments using (fragment_id)) as stored
        on known.fragment_id = stored.fragment_id
    where known.is_left_out is not true
),

counted as (
    select
        *,
        count(*) over (partition by book_id) as n_leaves,
        count(manuscript_id) over (partition by book_id, manuscript_id) as n_there
    from leaves
),

-- A known book, or a single fragment, stands where the run put most of its leaves.
books as materialized (
    select book_id, n_leaves, n_there, manuscript_id, turn, matches_id, score
    from counted
    qualify row_number() over (partition by book_id order by n_there desc, turn, manuscript_id, matches_id nulls last, fragment_id) = 1
),

placed as materialized (
    select leaves.fragment_id, books.book_id, books.manuscript_id, books.turn
    from leaves
    join books on leaves.book_id = books.book_id
    where books.manuscript_id in (select manuscript_id from books where matches_id is not null)
),

held as materialized (
    select placed.*, span_start, span_end from placed join passage_spans using (fragment_id)
),

clashing as (
    select case when a.turn > b.turn then a.book_id else b.book_id end as book_id
    from barred_pairs
    join placed as a on barred_pairs.fragment_id_1 = a.fragment_id
    join placed as b on barred_pairs.fragment_id_2 = b.fragment_id and a.manuscript_id = b.manuscript_id
    where a.book_id <> b.book_id
    union
    select later.book_id
    from held as later
    join held as earlier on later.manuscript_id = earlier.manuscript_id
    where later.turn > earlier.turn and later.span_start <= earlier.span_end and earlier.span_start <= later.span_end
),

links as materialized (
    select books.book_id, parents.book_id as parent_id, books.matches_id, books.score
    from books
    join placed as parents
        on books.matches_id = parents.fragment_id and books.manuscript_id = parents.manuscript_id and books.turn > parents.turn
    anti join clashing on books.book_id = clashing.book_id
),

trees (root_id, book_id) as (
    select book_id, book_id from books anti join links using (book_id)
    union all
    select trees.root_id, links.book_id from trees join links on trees.book_id = links.parent_id
),

grown as materialized (
    select
        trees.root_id, books.*,
        n_leaves > 1 and row_number() over (partition by root_id order by n_leaves desc, turn, books.book_id) = 1 as is_known
    from trees
    join books on trees.book_id = books.book_id
),

-- Of the pieces of one manuscript, the largest keeps its id.
pieces as (
    select
        root_id,
        min(manuscript_id) as stored_id,
        row_number() over (
            partition by min(manuscript_id) order by max(n_there) desc, sum(n_there) desc, min(turn), root_id
        ) = 1 as keeps_id,
        'M' || left(md5(root_id), 8) as new_id
    from grown
    group by root_id
    having sum(n_leaves) > 1
),

named as (
    select
        root_id,
        case
            when keeps_id and stored_id is not null then stored_id
            when new_id not in (select manuscript_id from proposed_leaves) then new_id
            else 'M' || left(md5(root_id || (select max(run_id) from proposed_leaves)), 8)
        end as manuscript_id
    from pieces
)

select
    named.manuscript_id,  -- The manuscript. It keeps its id from run to run.
    leaves.fragment_id,   -- The fragment.
    (row_number() over (
        partition by named.manuscript_id order by leaf_order.opening nulls last, leaf_order.sort_key, leaves.fragment_id
    ))::integer as place,  -- 1 for the first, in the order of the work. Those with no passage follow, in shelf order.
    grown.is_known,        -- Whether it is in the largest known book that the manuscript holds. The others are proposed.
    case when not grown.is_known then links.matches_id end as matches_id,  -- The leaf for which it, or a known partner of it, is a candidate.
    case when not grown.is_known then links.score end as score,            -- The probability of that join.
    leaves.book_id         -- The same for leaves that are known to belong together.
from leaves
join grown on leaves.book_id = grown.book_id
join named on grown.root_id = named.root_id
join leaf_order on leaves.fragment_id = leaf_order.fragment_id
left join links on leaves.book_id = links.book_id
order by named.manuscript_id, place
