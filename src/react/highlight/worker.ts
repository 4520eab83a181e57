import type { LanguageRegistration } from 'shiki/core'
import type { Request } from '../../ui/markdown/highlight/messages'
import { serve } from '../../ui/markdown/highlight/serve'

/** Requests are served one at a time, so at most one grammar is awaited. */
let onGrammar: ((grammar: LanguageRegistration[]) => void) | undefined

function askPage(language: string): Promise<LanguageRegistration[]> {
  self.postMessage(language)
  return new Promise((resolve) => (onGrammar = resolve))
}

self.addEventListener('message', ({ data }: MessageEvent<Request | LanguageRegistration[]>) =>
  Array.isArray(data) ? onGrammar?.(data) : serve(data, askPage),
)
