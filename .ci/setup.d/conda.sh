# Both supported Nodes, for the packaging tests, and actionlint, for the example workflow. All come from conda-forge.
install() { # folder, program, package
  [ ! -x ".cache/$1/bin/$2" ] || return 0
  command -v micromamba >/dev/null || { echo "Install micromamba first: the tests need $3 from conda-forge." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$PWD/.cache/$1" --override-channels --channel conda-forge "$3"
}

install node24 node nodejs=24
[[ $(node --version) == v20.* ]] || install node20 node nodejs=20
install actionlint actionlint actionlint
