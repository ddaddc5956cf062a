"""Timings beside other ways to do the same jobs, and a simulation of the intervals."""
