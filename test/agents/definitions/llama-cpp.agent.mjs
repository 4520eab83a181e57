import { scenariosOf } from '../scenarios.mjs'

export const agent = {
  title: 'llama.cpp',
  protocol: 'OpenAI-compatible',
  packages: { conda: { 'llama.cpp': '9222=cpu*' }, pypi: { gguf: '0.19.0' } },
  server: 'llama-cpp-server.py',
  runsOwnModel: true,
  traits: { errorCause: 'exceeds the available context size' },
  files() {
    const exchanges = scenariosOf(agent).flatMap((scenario) => scenario.exchanges)
    return { 'script.json': Object.fromEntries(exchanges.map(({ prompt, turns }) => [prompt, turns[0]])) }
  },
}
