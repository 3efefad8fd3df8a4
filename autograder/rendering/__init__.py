"""Markdown, formulas and code as harmless HTML, for feedback, reports and the site."""
