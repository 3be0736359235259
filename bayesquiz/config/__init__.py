"""What the settings and start-up need."""
