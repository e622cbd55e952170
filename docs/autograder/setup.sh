#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image. lazytree needs Python 3.11 or later.
set -e
apt-get install -y python3.11-venv
python3.11 -m venv /autograder/venv
/autograder/venv/bin/pip install /autograder/source/lazytree-*.whl
