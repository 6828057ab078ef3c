#!/usr/bin/env bash
# Runs examples/gradescope on a mock /autograder tree. It needs root, and the path of wumpd.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
AUTOGRADER=$(mktemp -d)
export AUTOGRADER
trap 'rm -rf "$AUTOGRADER"' EXIT

mkdir "$AUTOGRADER"/{source,submission,results}
cp "$1" "$AUTOGRADER/source/wumpd"
bash "$repository/examples/gradescope/setup.sh" > /dev/null

# grade SCORE TEXT: marks the submission and empties it. The results must have SCORE and hold TEXT.
grade() {
  # Everything is open to begin with, so that only the script itself can have closed it.
  chmod -R a+rwX "$AUTOGRADER"
  chmod a+x "$AUTOGRADER/source/wumpd"
  bash "$repository/examples/gradescope/run_autograder"
  python3 - "$AUTOGRADER/results/results.json" "$1" "$2" <<'PYTHON'
import json, sys
path, score, text = sys.argv[1:]
results = json.load(open(path))
assert results.get("score") == json.loads(score) and text in str(results), results
assert all("score" in test for test in results["tests"]), results
PYTHON
  rm -rf "${AUTOGRADER:?}"/submission/* "${AUTOGRADER:?}"/results/*
}

mkdir "$AUTOGRADER/submission/Prog 6"
cp "$repository/tests/programs/wumpus.cpp" "$AUTOGRADER/submission/Prog 6/Main.CPP"
grade 50 "Mark: 100 of 100"

echo 'int main() { oops }' > "$AUTOGRADER/submission/main.cpp"
grade 0 "main.cpp:1"

cat > "$AUTOGRADER/submission/main.c" <<C
#include <stdio.h>
#include <unistd.h>
int main(void) {
    printf("root %d, results %d, wumpd %d\n", getuid() == 0,
           fopen("$AUTOGRADER/results/results.json", "w") != NULL,
           access("$AUTOGRADER/source/wumpd", X_OK) == 0);
}
C
grade 0 "root 0, results 0, wumpd 0"

# The compiler is kept out too.
echo "#include \"$AUTOGRADER/results/results.json\"" > "$AUTOGRADER/submission/main.c"
grade 0 "Permission denied"

printf '#!/bin/sh\necho "{"\n' > "$AUTOGRADER/source/wumpd"
grade null "a person must look" 2> /dev/null
echo "The example for Gradescope works."
