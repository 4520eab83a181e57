import { once } from 'node:events'
import { createServer, request as send } from 'node:http'

/** Stands between the launcher and a server, and keeps each POST with its reply. A broken link breaks on both sides. */
export async function startHttpTap(port) {
  const posts = []
  let isCut = false
  const server = createServer(async (request, response) => {
    if (isCut) return request.socket.destroy()
    const { method, url: path, headers } = request
    const post = { body: Buffer.concat(await request.toArray()), reply: [] }
    if (method === 'POST') posts.push(post)
    const onward = send({ host: '127.0.0.1', port, method, path, headers, agent: false }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders()
      reply.on('data', (chunk) => post.reply.push(chunk)).pipe(response)
      reply.on('error', () => response.socket?.end())
    })
    onward.on('error', () => response.socket?.end()).end(post.body)
    response.on('close', () => onward.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  function setCut(cut) {
    isCut = cut
    if (cut) server.closeAllConnections()
  }
  return {
    setCut,
    url: `http://127.0.0.1:${server.address().port}`,
    posts,
    stop: () => server.close().closeAllConnections(),
  }
}
