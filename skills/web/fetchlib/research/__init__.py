"""Saved pages (`folder`, `saved_page`), and the check of a report against them.

`citations` finds the report's quotations and cited sentences, with `report_links` and `marks`.
`library` opens the page that a link names, and `matching` looks for a quotation in it. `check`
gives the verdicts, with `negation`, `figures` and `other_figure` for the warnings.
"""
