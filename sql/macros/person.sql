-- What is the same in all the names of one person. It is stored in the mart, for resolved_history.
create or replace macro mart.main.genizah_person(name) as lower(nfc_normalize(trim(name)))
