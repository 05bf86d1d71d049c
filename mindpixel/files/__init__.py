"""Reading questions and votes from the files that people have, and writing tables."""
