"""Quadratis: colored squares pasted into a surface, and pushed round it (Gutiérrez, Parlier and Turner, 2022)."""
