"""Each suite has `run(board, effort)`, which returns its table. Its docstring is printed above that."""
