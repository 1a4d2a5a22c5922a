-- Lengths are kept in centimetres. Resolutions are stated by the inch, and the thesis's tables show inches.
create or replace temp macro cm_per_inch() as 2.54::double;

-- Division alone can miss a decimal number of inches, such as 0.3, by the last binary digit.
create or replace temp macro inches(cm) as
if(abs(cm / cm_per_inch() - round(cm / cm_per_inch(), 7)) < 1e-12, round(cm / cm_per_inch(), 7), cm / cm_per_inch())
