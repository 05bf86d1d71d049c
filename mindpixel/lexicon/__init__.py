"""Word statistics from a text corpus: counts, PMI-IR and LSA. This package does not use Django."""
