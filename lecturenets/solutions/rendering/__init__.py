"""One document, as terminal text, Markdown, LaTeX or HTML."""
