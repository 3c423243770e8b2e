"""The pipeline: read layers, solve, publish."""
