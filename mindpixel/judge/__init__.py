"""Transcripts, their markers, and the artificial judge. This package does not use Django."""
