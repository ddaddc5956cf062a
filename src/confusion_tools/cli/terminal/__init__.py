"""Results as text for a terminal. `page` lays it out, and each command's module fills it."""

# A larger table fills screens, and is better seen as a plot.
MAX_TABLE_LABELS = 30
