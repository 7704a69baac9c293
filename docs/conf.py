"""The manual as a searchable site. `make site` builds it from the root of the repository."""

project = html_title = "mdbench"
copyright = "the mdbench authors"
extensions = ["myst_parser"]
html_theme = "furo"
root_doc = "docs/index"
include_patterns = ["*.md", "docs/*.md", "reports/*.md", "examples/README.md"]
exclude_patterns = [".*", "site", "results"]
myst_heading_anchors = 3
