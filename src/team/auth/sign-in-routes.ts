import { type Context, Hono } from 'hono'
import { deleteCookie, getCookie, setCookie } from 'hono/cookie'
import type { CookieOptions } from 'hono/utils/cookie'
import * as openid from 'openid-client'
import { jsonIn, recordOf } from '../../backends/fields'
import { kindOf, log } from '../log'
import { emailIn, isListed, personId, sha256 } from '../people'
import type { Records } from '../storage/team-storage'
import type { Oidc, TeamSettings } from '../team-config'
import { cookieName, newSecret } from './identity'

const SIGN_IN_SECONDS = 600
/** Browsers refuse a cookie that lasts longer than 400 days. */
const MOST_COOKIE_SECONDS = 400 * 86_400

/** The page explains each of these. */
type Failure = 'provider' | 'failed' | 'unverified' | 'not_allowed'

async function discover({ issuer, clientId, clientSecret }: Oidc): Promise<openid.Configuration> {
  // The configuration allows plain HTTP only for a provider on loopback.
  const execute = issuer.protocol === 'http:' ? [openid.allowInsecureRequests] : []
  const metadata = (await openid.discovery(issuer, clientId, undefined, undefined, { execute })).serverMetadata()
  const takesBasic = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true
  const method = takesBasic ? openid.ClientSecretBasic : openid.ClientSecretPost
  const configuration = new openid.Configuration(
    metadata,
    clientId,
    undefined,
    clientSecret ? method(clientSecret) : openid.None(),
  )
  for (const step of execute) step(configuration)
  return configuration
}

/** Microsoft Entra has no `email_verified`, and says the same with `xms_edov`. Amazon Cognito sends text. */
function isVerified({ email_verified: verified, xms_edov: byEntra }: Record<string, unknown>): boolean {
  return verified === true || verified === 'true' || (verified === undefined && byEntra === true)
}

/** OpenID Connect's authorization code flow, with PKCE. A cookie holds the flow's state, so any replica can finish it. */
export function signInRoutes(team: TeamSettings & { url: URL; oidc: Oidc }, records: Records): Hono {
  const { url } = team
  const callback = new URL('auth/callback', url)
  const cookie: CookieOptions = {
    path: url.pathname,
    httpOnly: true,
    secure: url.protocol === 'https:',
    sameSite: 'Lax',
  }
  let discovered: Promise<openid.Configuration> | undefined
  function provider(): Promise<openid.Configuration> {
    discovered ??= discover(team.oidc)
    discovered.catch(() => (discovered = undefined))
    return discovered
  }
  function fail(c: Context, failure: Failure, error?: unknown): Response {
    log('warning', 'sign_in_failed', { reason: failure, error: error === undefined ? undefined : kindOf(error) })
    return c.redirect(`${url.href}?sign-in=${failure}`)
  }

  async function begin(c: Context): Promise<Response> {
    const flow = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
      to: c.req.query('to')?.slice(0, 1000),
    }
    setCookie(c, cookieName(team, 'sign-in'), JSON.stringify(flow), { ...cookie, maxAge: SIGN_IN_SECONDS })
    const address = openid.buildAuthorizationUrl(await provider(), {
      redirect_uri: callback.href,
      scope: 'openid email',
      state: flow.state,
      nonce: flow.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(flow.verifier),
      code_challenge_method: 'S256',
      // After signing out, the provider would otherwise sign the same person in again without a word.
      ...(c.req.query('again') !== undefined && { prompt: 'login' }),
    })
    return c.redirect(address.href)
  }

  async function finish(c: Context): Promise<Response> {
    const { state, nonce, verifier, to } = recordOf(jsonIn(deleteCookie(c, cookieName(team, 'sign-in'), cookie) ?? ''))
    if (typeof state !== 'string' || typeof nonce !== 'string' || typeof verifier !== 'string') return fail(c, 'failed')
    const configuration = await provider()
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier }
    const tokens = await openid.authorizationCodeGrant(
      configuration,
      new URL(new URL(c.req.url).search, callback),
      checks,
    )
    const inToken = tokens.claims() as openid.IDToken
    const claims =
      isVerified(inToken) || !configuration.serverMetadata().userinfo_endpoint
        ? inToken
        : await openid.fetchUserInfo(configuration, tokens.access_token, inToken.sub)
    const email = emailIn(claims.email)
    if (!email || !isVerified(claims)) return fail(c, 'unverified')
    if (!isListed(team.allow, email)) return fail(c, 'not_allowed')

    const [secret, earlier] = [newSecret(), getCookie(c, cookieName(team, 'session'))]
    if (earlier) await records.remove('login', sha256(earlier))
    await records.put({
      kind: 'login',
      key: sha256(secret),
      person: email,
      value: {},
      expiresAt: Date.now() + team.sessionMs,
    })
    setCookie(c, cookieName(team, 'session'), secret, {
      ...cookie,
      maxAge: Math.min(MOST_COOKIE_SECONDS, Math.ceil(team.sessionMs / 1000)),
    })
    log('info', 'signed_in', { person: personId(email) })
    const target = typeof to === 'string' && URL.canParse(to, url) ? new URL(to, url).href : ''
    return c.redirect(target.startsWith(url.href) ? target : url.href)
  }

  return new Hono()
    .get('/auth/sign-in', (c) => begin(c).catch((error: unknown) => fail(c, 'provider', error)))
    .get('/auth/callback', (c) => finish(c).catch((error: unknown) => fail(c, 'failed', error)))
}
