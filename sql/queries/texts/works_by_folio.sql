-- The works that are cited by folio and side. One row per work.
select work from works where numbering = 'folio'
