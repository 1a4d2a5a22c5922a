-- The view's own rows, until the store is loaded again. A question reads it through several other
-- views, and planning it each time would take longer than all the rest.
create or replace temp table resolved_history as from mart.main.resolved_history
