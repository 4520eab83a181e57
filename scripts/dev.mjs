// The launcher as it is, with Vite serving the page in place of the built files.
import { createServer as createHttpServer } from 'node:http'
import { install, returnToCaller, root } from './prepare.mjs'

install()
const { createServer } = await import('vite')
// Vite wants the server for its hot-reload socket before the launcher has made one, so upgrades are passed on.
const upgrades = createHttpServer()
const vite = await createServer({ root, server: { middlewareMode: true, hmr: { server: upgrades } } })
const { main } = await vite.ssrLoadModule('/src/launcher/cli.ts')
const { refusalOf } = await vite.ssrLoadModule('/src/launcher/guard.ts')

let listening = false
returnToCaller()
await main(process.argv.slice(2), (server) => {
  server.on('listening', () => {
    listening = true
  })
  server.on('upgrade', (request, socket, head) => {
    if (refusalOf(request)) socket.destroy()
    else upgrades.emit('upgrade', request, socket, head)
  })
  return (request, response) => {
    // Hot reload works through inline scripts and styles.
    response.setHeader('content-security-policy', "frame-ancestors 'none'")
    vite.middlewares(request, response)
  }
})
if (!listening) await vite.close()
