import { createServer } from 'node:http'
import { createMockAgent } from '../mock/docker-agent/server'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { listen, listenerFor } from './listen'
import { tell } from './terminal'

export async function serveMock(host: string, port: number): Promise<void> {
  const address = await listen(createServer(listenerFor(createMockAgent().fetch)), host, port)
  process.stdout.write(`${address}\n`)
  tell(`This scripted agent knows these prompts:\n${SUGGESTIONS.map(({ prompt }) => `  ${prompt}`).join('\n')}`)
}
