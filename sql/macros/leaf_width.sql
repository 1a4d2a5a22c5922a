-- One leaf's width: as stated, or else half of a bifolium's.
create or replace temp macro leaf_width(width, is_bifolio, stated) as
coalesce(stated, if(is_bifolio, width / 2, width))
