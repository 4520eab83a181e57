import * as v from 'valibot'
import type { BackendOptions, Setting, Settings } from '../backend'
import { HttpError, readJson } from '../http'

const Listed = v.array(v.object({ id: v.string() }))
/** Ollama writes `null` while it has no model, and Together a bare array. */
const Models = v.union([
  v.pipe(
    Listed,
    v.nonEmpty(),
    v.transform((data) => ({ data })),
  ),
  v.object({ data: v.nullable(Listed, []) }),
])

/** The candidate base addresses, the likeliest first. */
export function basesOf(url: string): string[] {
  const base = url.replace(/\/(chat\/completions|models|responses|messages)$/, '')
  return base !== url || /\/v\d+\w*(\/openai)?$/.test(url) ? [base] : [`${base}/v1`, base]
}

/** Rejects unless the server has a list of models. */
export async function findModels(options: BackendOptions): Promise<{ url: string; models: string[] }> {
  let failure: unknown
  for (const url of basesOf(options.url)) {
    try {
      const { data } = await readJson({ ...options, url }, 'an OpenAI-compatible server', Models, '/models')
      return { url, models: data.map(({ id }) => id) }
    } catch (error) {
      // An authentication error is more useful to report than a 404.
      if (error instanceof HttpError && error.status === 401) throw error
      failure ??= error
    }
  }
  throw failure
}

/** Matches models that cannot chat. Servers list them with the others, and only the name tells them apart. */
const NOT_FOR_CHAT = /embed|rerank|whisper|moderation|\btts\b|dall-e/i

export function chosenModel(
  { model }: BackendOptions,
  models: readonly string[],
  settings?: Settings,
): string | undefined {
  return settings?.model ?? model ?? models.find((id) => !NOT_FOR_CHAT.test(id)) ?? models[0]
}

export function modelSettings(options: BackendOptions, models: readonly string[], settings?: Settings): Setting[] {
  const value = chosenModel(options, models, settings)
  if (!value) return []
  return [{ id: 'model', name: 'Model', value, options: [...new Set([...models, value])].map((id) => ({ id })) }]
}
