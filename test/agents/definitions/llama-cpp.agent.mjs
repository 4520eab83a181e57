export const agent = {
  title: 'llama.cpp',
  protocol: 'OpenAI-compatible',
  packages: { conda: { 'llama.cpp': '9222=cpu*' }, pypi: { gguf: '0.19.0' } },
  server: 'llama-cpp-server.py',
}
