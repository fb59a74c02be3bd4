"""Vision-language models, through MLX or Ollama."""
