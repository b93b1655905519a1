#!/usr/bin/env bash
# Usage: prepare.sh ORGANISATION/MODEL QUANTISATION
# Installs llama.cpp in .cache/llama, and writes the model as .cache/models/MODEL.gguf. Run it from the repository's root.
set -euo pipefail
model=.cache/models/${1#*/}.gguf

if [ ! -x .cache/llama/bin/llama-server ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba first: llama.cpp comes from conda-forge." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$PWD/.cache/llama" --override-channels --channel conda-forge 'llama.cpp=*=cpu*'
fi

if [ ! -f "$model" ]; then
  python3 -c 'import ensurepip' 2>/dev/null || .ci/apt python3-venv
  python3 -m venv .cache/models/venv
  .cache/models/venv/bin/pip install --quiet --disable-pip-version-check 'gguf>=0.19,<1' huggingface_hub
  .cache/models/venv/bin/python bench/local-model/to_gguf.py "$1" "$model.bf16"
  .cache/llama/bin/llama-quantize "$model.bf16" "$model.part" "$2" >"$model.log" 2>&1 || { cat "$model.log" >&2; exit 1; }
  mv "$model.part" "$model"
  rm "$model.bf16" "$model.log"
fi
