"""Edge matching: place a piece on each cell so that the labels agree wherever two sides meet."""
