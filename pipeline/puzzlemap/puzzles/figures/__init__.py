"""Figures: the sets of cells that dissolve into one polygon."""
