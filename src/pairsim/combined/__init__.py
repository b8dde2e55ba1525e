"""Models that join the two papers."""
