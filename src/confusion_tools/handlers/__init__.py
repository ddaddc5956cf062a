"""Pure functions from a validated input to a result: no I/O, no clock, no global state."""
