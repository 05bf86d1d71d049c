"""Read questions and votes from the files that people have, and write tables. Nothing here uses Django.

Start at `questions.read_questions`, `votes.read_votes` or `writing.write_table`. Reading has these steps,
which `reading` joins together:

1. `source` opens the file as blocks of bytes, and `decoding` turns them into text.
2. `delimited`, `json_records` or `workbook` splits the content into rows of cells.
3. `grid` finds the header, and a `layout.Layout` says which column holds which field. This gives records.
4. `questions` or `votes` parses each record, with the help of `values`.

A row that cannot be used becomes a `rows.Rejected`, and reading goes on. A file that cannot be used raises
`BadFile`.
"""
