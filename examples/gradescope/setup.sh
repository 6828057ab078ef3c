#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder.
set -euo pipefail
autograder=${AUTOGRADER:-/autograder}

if ! command -v g++ || ! command -v faketime || ! command -v python3 || ! command -v javac; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y g++ faketime python3 default-jdk-headless
fi

# A zip may have lost the right to run it. If it cannot start here, the build fails now, and not
# on the first student.
chmod 700 "$autograder/source/wumpd"
"$autograder/source/wumpd" --version
