bash bench/local-model/prepare.sh HuggingFaceTB/SmolLM2-135M-Instruct Q8_0
