"""The geometry of every picture, derived from the model. Templates turn it into SVG."""
