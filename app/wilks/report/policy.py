"""What a browser may do with the report or a plot."""

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
"""No script and no request. The plots are styled by attributes, and their regions are an embedded image."""
