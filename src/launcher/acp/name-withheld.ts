import { type Backend, BackendError, type Entry } from '../../backends/backend'
import { mayLack } from '../credentials'

const GAVE_NO_CAUSE = /exited|did not answer/i

/** An agent cannot know that Upshot kept a variable from it, so each failure that could follow from that names it. */
export function namingWithheld(backend: Backend, withheld: readonly string[]): Backend {
  if (withheld.length === 0) return backend
  const [first] = withheld
  const hint = `Upshot kept ${withheld.join(', ')} from this agent, since the configuration uses ${withheld.length > 1 ? 'them as credentials' : 'it as a credential'}. To pass one on, start with --env ${first}, or add env = ["${first}"] to the agent's entry.`
  const explain = (message: string): string =>
    GAVE_NO_CAUSE.test(message) || mayLack(withheld, message) ? `${message}\n${hint}` : message

  function rethrow(error: unknown): never {
    throw error instanceof BackendError ? new BackendError(error.code, explain(error.message), error.raw) : error
  }

  async function* run(...args: Parameters<Backend['run']>): AsyncGenerator<Entry> {
    let isSilent = true
    try {
      for await (const entry of backend.run(...args)) {
        if (['text', 'call', 'compaction'].includes(entry.type)) isSilent = false
        // Some agents end the turn as usual, with no word, when their login fails.
        if (entry.type === 'end' && entry.kind === 'done' && isSilent)
          yield { at: entry.at, type: 'notice', level: 'warning', text: hint }
        yield entry.type === 'end' && entry.message ? { ...entry, message: explain(entry.message) } : entry
      }
    } catch (error) {
      rethrow(error)
    }
  }

  const [create, offer, list] = [
    backend.create?.bind(backend),
    backend.offer?.bind(backend),
    backend.list?.bind(backend),
  ]
  return {
    ...backend,
    run,
    check: () => backend.check().catch(rethrow),
    create: create && ((...args) => create(...args).catch(rethrow)),
    offer: offer && ((about) => offer(about).catch(rethrow)),
    list: list && (() => list().catch(rethrow)),
  }
}
