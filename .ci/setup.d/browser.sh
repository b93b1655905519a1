.ci/apt chromium xvfb xauth

# Farmhand is GPL and is only ever run. Its built files need none of its dependencies, so it is unpacked, not installed.
if [ ! -f .cache/farmhand/dist/index.html ]; then
  mkdir -p .cache/farmhand
  tarball=$(npm pack @jeremyckahn/farmhand@1.22.2 --pack-destination .cache --silent)
  tar -xzf ".cache/$tarball" -C .cache/farmhand --strip-components=1 package/LICENSE package/dist
  rm ".cache/$tarball"
fi
