-- Empty tables that hide the stored results from this connection alone, so that the views show its own.
create temp table candidate_history as from mart.main.candidate_history limit 0;
create temp table finder_clauses as from mart.main.finder_clauses limit 0;
create temp table finder_contributions as from mart.main.finder_contributions limit 0;
create temp table finder_families as from mart.main.finder_families limit 0;
create temp table finder_scopes as from mart.main.finder_scopes limit 0;
create temp table finder_weights as from mart.main.finder_weights limit 0;
