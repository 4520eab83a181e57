import { once } from 'node:events'
import { createServer, request as send } from 'node:http'
import { pipeline } from 'node:stream'

/** A reverse proxy that serves `targets` in turn under a path prefix. As nginx does by default, it sends its own Host. */
export async function startProxy(prefix, targets, { strips = true } = {}) {
  let turn = 0
  const server = createServer((request, response) => {
    if (!request.url.startsWith(`${prefix}/`)) return void response.writeHead(404).end()
    const { host, ...headers } = request.headers
    const address = targets[turn++ % targets.length] + request.url.slice(strips ? prefix.length : 0)
    const onward = send(address, { method: request.method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders()
      pipeline(answer, response, () => {})
    })
    request.pipe(onward).on('error', () => response.destroy())
    response.on('close', () => onward.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, stop: () => server.close().closeAllConnections() }
}
