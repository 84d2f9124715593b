"""The part that was asked for, within the budget."""
