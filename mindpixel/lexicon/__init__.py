"""Word statistics from a text corpus. This package does not use Django, or `mindpixel.judge`.

`building` makes a lexicon from a corpus, and `storage` saves and loads it. Two methods then use it:
`pmi` measures how often words are near each other, and `lsa` compares the meaning of two texts.
"""
