# Build with `teachal build`: it runs the notebooks through papermill, then renders them with this.
title: teachal
author: the teachal contributors
copyright: "2027"
only_build_toc_files: true

execute:
  execute_notebooks: "off"
  stderr_output: remove

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Listed in full to leave out sphinx_thebe, which needs the network.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_proof
    autodoc_default_options: {exclude-members: set_score_request}  # scikit-learn adds it
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: code
    html_context: {default_mode: light}
    html_copy_source: false
    html_favicon: book/_static/icon.svg
    html_show_search_summary: false  # a page opened from the disk may not fetch other pages
    html_static_path: [book/_static]
    html_css_files: [teachal.css, slides.css]
    html_js_files: [slides.js]
    html_theme_options:
      navbar_persistent: []
      back_to_top_button: false  # it covers the text on a phone
      home_page_in_toc: true
      show_navbar_depth: 0  # only the present branch is open
      search_bar_text: Search the book
      use_download_button: false
      footer_content_items: []
      logo: {text: teachal, alt_text: ""}
    html_logo: book/_static/icon.svg
    language: en
    napoleon_use_ivar: true
    myst_dmath_double_inline: true
    myst_heading_anchors: 3
    nb_code_prompt_show: code
    nb_code_prompt_hide: hide code
    nb_render_markdown_format: myst
    proof_title_format: "%t"
    # A widget is shown by its own HTML. The default embedding loads scripts from the network.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
