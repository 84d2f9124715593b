"""One module for each parser that fuzz.py can drive."""
