"""Working inside a learning platform, through LTI 1.3. See docs/lti.md.

`transport`, `tokens` and `services` hold every use of the HTTP and JWT libraries. Those are slow to
load, so they are imported only where a message is really sent or read.
"""
