#!/bin/sh
set -eu
git log --no-merges --format='%h %s' "$(git describe --tags --abbrev=0)..HEAD"
