-- Only the newest run keeps its manuscripts.
delete from proposed_leaves
