-- The passages that records cite in their title, description or notes, in any catalogue's style.
-- One row per record and run of text.
select
    cited.record_id, work, corpus, book, first_chapter, first_verse, last_chapter, last_verse,
    min(citation) as citation,  -- The words that cite it.
    case
        when min(cited.item_number) > 0 then list_sort(list_distinct(flatten(list(items.fragment_ids))))
    end as fragment_ids,        -- The folios on which the record puts it; NULL if it is said of all its fragments.
    arg_min(is_folio, citation) as is_folio,  -- Whether it is counted in folios and sides, and not in chapters and verses.
    arg_min(passage, citation) as passage     -- The work and place in our own words, such as `Genesis 6:13–7:2`.
from cited_passages as cited
left join record_items as items on cited.record_id = items.record_id and cited.item_number = items.item_number
group by cited.record_id, work, corpus, book, first_chapter, first_verse, last_chapter, last_verse
order by cited.record_id, work, first_chapter, first_verse, last_chapter, last_verse
