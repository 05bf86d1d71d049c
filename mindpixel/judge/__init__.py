"""The artificial judge, which scores how human a witness seems. This package does not use Django.

- `conversations` defines what is judged, and `transcripts` reads it from files.
- `markers` counts the words in a text that suggest a human.
- `lsa` is a judge that needs only the lexicon.
- `training` makes a judge from labelled conversations, and `trained` scores with it, saves it and loads it.
- `held_out` judges a game's conversations by learning from its other players.
- `analysis` tests how well a judge's scores tell humans from machines, and `reporting` prints the result.
"""
