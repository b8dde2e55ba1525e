"""The site and the slide decks."""
