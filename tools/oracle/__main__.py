"""Ask the real skill loaders of several hosts which skills they load.

python -m tools.oracle install DIR                 install the pinned loaders into DIR
python -m tools.oracle ask DIR HOST SKILLS_ROOT    print {skill dir: {"loads", "message"}} as JSON
"""

import json
import sys
from pathlib import Path

from tools.oracle.installation import install
from tools.oracle.loaders import HOSTS, ask

match sys.argv[1:]:
    case ["install", directory]:
        install(Path(directory).resolve())
    case ["ask", directory, host_name, skills_root] if host_name in HOSTS:
        print(json.dumps(ask(Path(directory).resolve(), host_name, Path(skills_root)), indent=1))
    case _:
        sys.exit(f"{__doc__}\nHosts: {', '.join(HOSTS)}")
