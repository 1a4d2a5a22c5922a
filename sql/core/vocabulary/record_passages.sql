-- The passages that records cite in their title, description or notes, in any catalogue's style.
-- One row per record and run of text.
select
    record_id, work, corpus, book, first_chapter, first_verse, last_chapter, last_verse,
    min(citation) as citation  -- The words that cite it.
from cited_passages
group by record_id, work, corpus, book, first_chapter, first_verse, last_chapter, last_verse
order by record_id, work, first_chapter, first_verse, last_chapter, last_verse
