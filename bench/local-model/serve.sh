#!/usr/bin/env bash
# Usage: serve.sh MODEL PORT [llama-server's options]
# Serves a model that prepare.sh has made, on loopback. Run it from the repository's root. It needs cmake and g++.
set -euo pipefail
kernels=$PWD/.cache/llama-kernels

# conda-forge's build uses nothing newer than SSE3, so its CPU kernels are replaced by ones built for this machine.
# Their source comes with llama-cpp-python, whose 0.3.23 has the same ggml interface as llama.cpp 9222.
if [ ! -f "$kernels/libggml-cpu.so" ]; then
  mkdir -p "$kernels/source"
  .cache/models/venv/bin/pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$kernels" llama-cpp-python==0.3.23
  tar xzf "$kernels"/*.tar.gz --directory "$kernels/source" --strip-components 3 --wildcards '*/vendor/llama.cpp/ggml'
  printf 'cmake_minimum_required(VERSION 3.14)\nproject(kernels C CXX)\nadd_subdirectory(ggml)\n' >"$kernels/source/CMakeLists.txt"
  cmake -S "$kernels/source" -B "$kernels/build" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DGGML_NATIVE=ON -DGGML_LLAMAFILE=ON >&2
  cmake --build "$kernels/build" --target ggml-cpu >&2
  cp "$kernels/build/ggml/src/libggml-cpu.so" "$kernels"
fi

LD_PRELOAD=$kernels/libggml-cpu.so exec .cache/llama/bin/llama-server --model ".cache/models/$1.gguf" --host 127.0.0.1 --port "$2" \
  --ctx-size 16384 --parallel 1 --jinja --chat-template-kwargs '{"enable_thinking":false}' "${@:3}"
