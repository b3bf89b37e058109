title: Measuring the dissimilarity of texts
author: the textdiss developers
copyright: "2026"

repository:
  url: "" # Set this to the project's GitHub address to turn on the source and launch buttons.
  branch: main

execute:
  execute_notebooks: inline # so that the prose can show computed numbers, with {eval}
  timeout: 3600
  stderr_output: warn

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx-mathjax-offline]
  local_extensions:
    textdiss_book: _ext
  config:
    include_patterns: ["book/*.md", "notebooks/*.ipynb"]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    nb_eval_name_regex: ".+"
    nb_render_markdown_format: myst
    nb_mime_priority_overrides: [[html, text/markdown, 1]]
    myst_heading_anchors: 3
    smartquotes_action: qe # quotes and ellipses, but not dashes, or a --flag would lose a hyphen
    bibtex_reference_style: author_year
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
