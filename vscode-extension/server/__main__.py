"""Starts the server that the extension carries. Run with -I -S, it sees nothing that the user has installed."""

import os
import site

site.addsitedir(os.path.join(os.path.dirname(__file__), "lib"))

from skilllint_lsp import main

main()
