import { setMaxListeners } from 'node:events'
import type { Fetch } from '../../backends/backend'
import { ApiError } from '../../engine/api/api-error'
import type { KnownBackend } from '../../engine/connections/connections'
import { createEngine, type Engine } from '../../engine/engine'
import type { Hook } from '../../engine/hooks/hook'
import type { Tracing } from '../../engine/tracing/tracing'
import { type GivenBackend, openGiven, summaryOf, withoutOthersCredentials } from '../../launcher/given-backend'
import { scriptedAgent } from '../../launcher/start-engine'
import { personId } from '../people'
import type { Lease, Records } from '../storage/team-storage'
import type { TeamConfig } from '../team-config'
import { withLocalTranscripts } from './hook-transcripts'
import { ownedBackend } from './owned-backend'

/** What all of a replica's engines share. */
export type Shared = { config: TeamConfig; hooks: readonly Hook[]; records: Records; fetch: Fetch; tracing?: Tracing }

function forPerson(given: GivenBackend, person: string): GivenBackend {
  if ('command' in given)
    return { ...given, env: { ...given.env, UPSHOT_PERSON: person, UPSHOT_PERSON_ID: personId(person) } }
  return 'url' in given && given.personHeader
    ? { ...given, headers: { ...given.headers, [given.personHeader]: person } }
    : given
}

/** A folder that a person names must not decide where the server runs a command, or what that command reads. */
function hookFor(hook: Hook, person: string): Hook {
  return {
    ...hook,
    run: (delivery) =>
      hook.run({ ...delivery, cwd: undefined, payload: { ...delivery.payload, cwd: process.cwd(), person } }),
  }
}

function tracingFor(tracing: Tracing, person: string): Tracing {
  return {
    begin(startedAt) {
      const trace = tracing.begin(startedAt)
      return { ...trace, end: (traced) => trace.end({ ...traced, person }) }
    },
  }
}

/** An engine whose lease has gone must not reach a backend, where another replica may have rejoined its runs. */
function fetchUntil(lost: AbortSignal, fetch: Fetch): Fetch {
  setMaxListeners(0, lost)
  return (url, init) => fetch(url, { ...init, signal: init.signal ? AbortSignal.any([init.signal, lost]) : lost })
}

/** One person's engine. It has only their store, so no route needs to filter by owner. `ended` aborts when it is let go. */
export function createPersonEngine(
  { config, hooks, records, fetch, tracing }: Shared,
  person: string,
  lease: Lease,
  ended: AbortSignal,
): Engine {
  const { credentials, team } = config
  const reach = { fetch: fetchUntil(ended, fetch), now: Date.now }
  const [first = scriptedAgent(), ...others] = config.backends.map((given): KnownBackend => {
    const summary = summaryOf(given)
    const own = forPerson(withoutOthersCredentials(given, credentials), person)
    // An isolated agent has only this person's sessions, and two people's agents may number theirs alike.
    const scope = 'command' in given ? `${summary.id} ${person}` : summary.id
    return { ...summary, open: async () => ownedBackend(await openGiven(own, reach), scope, person, records) }
  })
  return createEngine({
    store: withLocalTranscripts(lease.store, ended),
    audit: { ...lease.audit, append: (record) => lease.audit.append({ ...record, person }) },
    searchStore: lease.searchStore,
    hooks: hooks.map((hook) => hookFor(hook, person)),
    rules: config.rules,
    credentials: credentials.values,
    tracing: tracing && tracingFor(tracing, person),
    connections: [first, ...others],
    openBackend: () =>
      Promise.reject(new ApiError(403, 'forbidden', 'A team server reaches only the backends in its configuration.')),
    admit(live) {
      const { runs } = team.limits
      if (live >= runs)
        throw new ApiError(
          429,
          'too_many_runs',
          `You can have ${runs} ${runs === 1 ? 'run' : 'runs'} at once. Wait for one to end, or stop it.`,
        )
    },
    distrustsImports: true,
    now: Date.now,
    newId: () => crypto.randomUUID(),
    host: { keepsRuns: true, canConnect: false, keepsDeletedInAudit: config.keepsDeletedInAudit, cwd: process.cwd() },
  })
}
