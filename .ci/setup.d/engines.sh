.ci/apt godot3-server python3

# The Minecraft example keeps its 560 MB of packages out of the root's install.
cd examples/minecraft/install
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then npm ci --ignore-scripts --no-audit --no-fund; fi
