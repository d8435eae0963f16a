"""Starts the bundled server. Python runs this with -I -S, so the user's own packages are not visible."""

import os
import site

site.addsitedir(os.path.join(os.path.dirname(__file__), "lib"))

from skilllint_lsp import main

main()
