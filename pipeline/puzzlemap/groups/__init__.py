"""Permutations, cycle notation, orbits and group orders."""
