import { Hono } from 'hono'
import type { AgentConfig } from '../configs'
import { describeAgent, MODEL } from './events'
import { refuse } from './http'

export function agentRoutes(configs: readonly AgentConfig[]): Hono {
  const routes = new Hono()

  routes.get('/', (c) =>
    c.json(configs.map(({ id, description, agents }) => ({ name: id, description, multi: agents.length > 1 }))),
  )

  routes.get('/:id', (c) => {
    const { agents, description, commands } =
      configs.find(({ id }) => id === c.req.param('id')) ?? refuse(404, 'Not Found')
    const [, ...others] = agents
    return c.json({
      version: '12',
      agents: agents.map((name, index) => ({
        Name: name,
        model: MODEL.name,
        description: index === 0 ? description : describeAgent(name),
        commands: index === 0 ? commands : undefined,
        sub_agents: index === 0 && others.length > 0 ? others : undefined,
      })),
      models: { [MODEL.name]: { provider: MODEL.provider, model: MODEL.name } },
    })
  })

  return routes
}
