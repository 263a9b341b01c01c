"""Vega-Lite specifications, drawn once to SVG so that a report carries no charting code."""
