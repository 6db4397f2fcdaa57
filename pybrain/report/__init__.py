"""A brain as one web page that works offline."""

from pybrain.report.page import render_page, write_page

__all__ = ["render_page", "write_page"]
