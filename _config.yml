title: MARS, Step by Step
author: the MARS, Step by Step contributors
copyright: "2027"
only_build_toc_files: true
# only_build_toc_files misses folders that start with a dot, and is slow on large ones.
exclude_patterns: [".*", "**/.ipynb_checkpoints", _build, benchmarks, instructor, marslite, node_modules, tests, tools]

execute:
  execute_notebooks: "off"  # tools/sphinx_book.py runs them, two at a time

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  extra_footer: Text and figures are under CC BY 4.0, and code is under the MIT licence.

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  local_extensions:
    tools.sphinx_book: .
  config:
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [scrolling.js, search.js]
    html_show_copyright: false
    html_scaled_image_link: false
    html_theme_options:
      navbar_persistent: []  # without this the phone menu is dead and Search shows twice
      home_page_in_toc: true
      use_repository_button: false
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
      launch_buttons: {notebook_interface: jupyterlab, binderhub_url: "", colab_url: ""}
    myst_heading_anchors: 4
    myst_heading_slug_func: tools.sphinx_book.jupyter_anchor
    myst_dmath_double_inline: true
    nb_ipywidgets_js: {}  # the default loads scripts from the network
    nb_merge_streams: true
    nb_output_stderr: warn
    autodoc_member_order: bysource
    autodoc_typehints: description
    autodoc_typehints_description_target: documented
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    strip_signature_backslash: true  # without this, an attribute such as model_ loses its underscore
    default_role: code
    highlight_language: text  # for a block that names no language
