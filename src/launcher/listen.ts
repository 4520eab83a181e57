import { once } from 'node:events'
import type { RequestListener, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { UsageError } from './terminal'

export function listenerFor(fetch: (request: Request) => Response | Promise<Response>): RequestListener {
  const listener = getRequestListener(fetch)
  return (request, response) => void listener(request, response)
}

export function answer(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
  response.end(JSON.stringify(body))
}

/** Resolves with the server's address. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening')
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    if (code === 'EADDRINUSE')
      throw new UsageError(`port ${port} is in use. Pass another with --port, or --port 0 for any free one.`)
    throw new UsageError(`cannot listen on ${host}, port ${port} (${message}). Check --host and --port.`)
  }
  const { address, family, port: chosen } = server.address() as AddressInfo
  // An address that means "all of them" cannot itself be opened.
  const name = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address
  return `http://${name}:${chosen}`
}
