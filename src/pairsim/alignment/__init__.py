"""Find sentence pairs in texts: sentence splitting, neighbour search, alignment and mining."""
