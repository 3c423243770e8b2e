"""Publishers: a Result goes in, files come out. They know no puzzles."""
