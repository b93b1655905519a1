# Both supported Nodes, for the tests that install the package: conda-forge's build where micromamba is at hand, and
# npm's elsewhere.
for major in 20 24; do
  folder=$PWD/.cache/node$major
  if [[ $(node --version) == v$major.* || -x $folder/bin/node ]]; then continue; fi
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "nodejs=$major"
  else
    npm install --global --prefix "$folder" --no-audit --no-fund "node@$major"
  fi
done
