"""One guarded HTTP exchange."""
