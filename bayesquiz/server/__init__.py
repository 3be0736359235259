"""The web server: one process that talks to every client, and workers that run Django."""
