"""The one reader of threads: it finds the posts, then what each says of itself.

marks.py is the cheap test that every page takes; the other modules load only if it passes.
"""
