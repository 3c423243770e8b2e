"""What the kinds share: the base and board specs, and answers laid out by orbit."""
