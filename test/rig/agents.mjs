// The agent configurations that the scenarios run on. JSON is valid YAML.
const agent = (name, rest = {}) => ({
  [name]: { model: 'scripted', description: `The ${name}`, instruction: `You play ${name}.`, ...rest },
})
const toolsets = (...types) => types.map((type) => ({ type }))
const workbench = toolsets('filesystem', 'shell', 'todo', 'think', 'user_prompt')
const specialists = {
  ...agent('researcher', { toolsets: toolsets('filesystem', 'shell'), sub_agents: ['checker'] }),
  ...agent('writer'),
  ...agent('checker', { toolsets: toolsets('filesystem') }),
}

const teams = {
  team: {
    ...agent('root', {
      toolsets: workbench,
      sub_agents: ['researcher', 'writer'],
      commands: { notes: 'What is in the notes?' },
    }),
    ...specialists,
  },
  pair: {
    ...agent('root', { sub_agents: ['researcher', 'writer'] }),
    ...specialists,
    ...agent('writer', { sub_agents: ['researcher'] }),
  },
  desk: {
    ...agent('triage', { handoffs: ['billing'] }),
    ...agent('billing', { handoffs: ['triage'], toolsets: toolsets('filesystem') }),
  },
  pipeline: { ...agent('root', { force_handoff: 'writer', toolsets: toolsets('filesystem') }), ...agent('writer') },
  limited: agent('root', { max_iterations: 2, toolsets: toolsets('think') }),
  fallback: agent('root', { fallback: { models: ['spare'], retries: -1 } }),
  cached: agent('root', { cache: { enabled: true } }),
  background: {
    ...agent('root', { toolsets: toolsets('background_agents', 'shell'), sub_agents: ['writer'] }),
    ...agent('writer'),
  },
  jobs: agent('root', { toolsets: [{ type: 'background_jobs', recall: true }, ...toolsets('shell', 'user_prompt')] }),
  skills: agent('root', {
    toolsets: toolsets('filesystem'),
    skills: [{ name: 'review', description: 'Review the notes', context: 'fork', instructions: 'Review them.' }],
  }),
}

export function configs(modelPort) {
  const model = (name) => ({
    provider: 'local',
    model: name,
    cost: { input: 2, output: 10 },
    provider_opts: { context_size: 20000 },
  })
  const base = {
    providers: {
      local: { api_type: 'openai_chatcompletions', base_url: `http://127.0.0.1:${modelPort}/v1`, token_key: 'RIG_KEY' },
    },
    models: { scripted: model('scripted'), spare: model('spare') },
  }
  return Object.entries(teams).map(([name, agents]) => [`${name}.yaml`, JSON.stringify({ ...base, agents }, null, 1)])
}
