-- Some photographs disagree with their catalogue on lines, proportions or scale. The table
-- photograph_agreement says how many agree, and photograph_checks lists them all.
-- Warns.
-- Says: For {measure}, {photograph_id} gives {measured} and its catalogue {stated}
select photograph_id, measure, round(measured, 2) as measured, round(stated, 2) as stated
from photograph_checks
where not agrees
