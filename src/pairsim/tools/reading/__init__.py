"""From a user's file to pairs or ratings, in four steps.

1. Cells: `formats`, `workbooks` and `records` give a grid of text, in which `cells` and `header`
   find the table.
2. Roles: `roles` says which column is what, by flags and by names that the cells agree with
   (`summaries`).
3. Layout: `layouts` says who gave which cell to which item. So does `joining`, for the `sheets` of
   several annotators.
4. Checks: `checks` makes the long table of item, annotator and score, and runs
   `similarity.table_checks` on it once.

`readers` takes the steps in turn, and lists what was passed over. A guess may ask, but never
changes the data. Each refusal names the flag or the step that settles it.
"""
