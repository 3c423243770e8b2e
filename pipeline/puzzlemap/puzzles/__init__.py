"""The kinds of puzzle: each a spec, a solver and its layers."""
