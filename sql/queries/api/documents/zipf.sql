-- Each style's Zipf graph, and the selected patterns on it, which alone have a name.
select class_name, null as name, rank, frequency from zipf_curves where run_id = $run_id
union all
select class_name, name, mean_rank, frequency from zipf_patterns where run_id = $run_id and frequency > 0
order by class_name, rank, name
