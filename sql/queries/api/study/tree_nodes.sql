-- The nodes of one tree that training pairs reach, in printed order. One row per node.
select node, parent, depth, feature, operator, threshold, level, n_pairs, n_joins
from tree_nodes
where run_id = $run_id and classifier = $classifier and subset = $subset and n_pairs > 0
order by node
