"""Students' questions about the problems of a set, and the staff's replies and comments."""
