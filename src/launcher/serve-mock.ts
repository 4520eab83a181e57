import { createServer } from 'node:http'
import { createMock, type MockProtocol } from '../mock/create-mock'
import { SUGGESTIONS } from '../mock/scenarios/catalog'
import { listen, listenerFor } from './listen'
import { tell } from './terminal'

export async function serveMock(host: string, port: number, protocol: MockProtocol = 'docker-agent'): Promise<void> {
  const mock = createMock(protocol)
  const origin = await listen(createServer(listenerFor(mock.fetch)), host, port)
  process.stdout.write(`${origin}${mock.path}\n`)
  tell(`This scripted agent knows these prompts:\n${SUGGESTIONS.map(({ prompt }) => `  ${prompt}`).join('\n')}`)
}
