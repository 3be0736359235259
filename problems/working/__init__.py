"""Reading a student's working, and marking its method."""
