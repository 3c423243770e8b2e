"""`python -m puzzlemap`, for where the command is not on PATH."""

from puzzlemap.cli import main

main()
