.ci/apt godot3-server python3 python3-venv tinymux mono-mcs mono-runtime

if [ ! .cache/python/installed -nt examples/python/requirements.txt ]; then
  python3 -m venv .cache/python
  .cache/python/bin/pip install --quiet -r examples/python/requirements.txt
  touch .cache/python/installed
fi

# The Minecraft example keeps its 560 MB of packages out of the root's install.
cd examples/minecraft/install
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then npm ci --ignore-scripts --no-audit --no-fund; fi
