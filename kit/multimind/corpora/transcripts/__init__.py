"""Transcripts. A reader passes each character on in a `Turn`, or gives `Notes.skip` a reason."""
