import { agent as overAgUi } from './langgraph.agent.mjs'

export const agent = {
  ...overAgUi,
  protocol: 'LangGraph',
  packages: {
    pypi: {
      'langgraph-cli[inmem]': '0.4.40',
      'langgraph-api': '0.16.7',
      langgraph: '1.3.6',
      langchain: '1.7.1',
      'langchain-openai': '1.8.11',
    },
  },
  server: 'langgraph-dev-server.py',
  path: '',
  choosesAgent: true,
  env: () => ({ LANGGRAPH_CLI_NO_ANALYTICS: '1', LANGGRAPH_NO_VERSION_CHECK: 'true', LANGSMITH_TRACING: 'false' }),
  traits: { ...overAgUi.traits, rejoins: true, keepsSessions: true },
}
