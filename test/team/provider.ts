import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import Provider from 'oidc-provider'

/** A real OpenID provider. It signs in whatever address is typed, and has verified all but those that start with "unverified". */
export async function startProvider(redirectUri) {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer = `http://127.0.0.1:${server.address().port}`
  const client = { client_id: 'upshot', client_secret: 'a-secret-of-the-client' }
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [redirectUri] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['a-key-for-cookies'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: !email.startsWith('unverified') }),
    }),
  })
  const handle = provider.callback()
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return void handle(request, response)
    if (request.method === 'GET')
      return void response
        .setHeader('content-type', 'text/html')
        .end('<form method="post"><input name="email" aria-label="Email"></form>')
    const accountId = new URLSearchParams(await text(request)).get('email')
    const grant = new provider.Grant({ accountId, clientId: client.client_id })
    grant.addOIDCScope('openid email')
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    })
  })
  return { oidc: { issuer, ...client }, stop: () => server.close().closeAllConnections() }
}
