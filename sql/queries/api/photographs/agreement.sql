-- How the photographs agree with the catalogues. One row per measure.
select * from photograph_agreement
