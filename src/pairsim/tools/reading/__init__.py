"""From a user's file to pairs or ratings, one way and in four steps.

1. Cells: `formats` and `records` give a grid of text, and `cells` finds the table in it.
2. Roles: `roles` says which column is what, by flags, by names, and last by what is certain.
3. One long table: each of the `layouts` says who gave which cell to which item. So does
   `joining`, for the `sheets` of several annotators.
4. Checks: `checks` makes that table of item, annotator and score, and tests it once.

`readers` takes the steps in turn. What is certain is read, and what was passed over is listed.
A doubt that could change a number is refused, with the flag or the step that settles it.
"""
