"""Results as text, JSON, CSV, JUnit XML and HTML. Formats, and never computes."""
