"""The SQL files as a graph of tables, and the running of them."""
