"""The one reader for each kind of text, and the cue words of each human language."""
