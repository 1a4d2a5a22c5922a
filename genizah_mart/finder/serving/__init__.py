"""The run, which trains, ranks and publishes, and the questions, which only read."""
