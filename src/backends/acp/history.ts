import type { EventBody } from '../../transcript/events'
import { validate } from '../validate'
import { plainText } from './content'
import { UpdateDecoder } from './update-decoder'
import { Chunk, type Update } from './wire'

/** Kimi Code replays its notes to the model as if the person had written them. */
const REMINDER = /<system-reminder>[\s\S]*?<\/system-reminder>/g
const NO_ENDING = "The agent's history does not say why."

/** Decodes what `session/load` replays, which marks neither where a turn ends nor how an exchange did. */
export class HistoryDecoder {
  private readonly sessionId: string
  private readonly agent: string
  private updates?: UpdateDecoder
  private prompt?: { text: string; messageId?: string | null }

  constructor(sessionId: string, agent: string) {
    this.sessionId = sessionId
    this.agent = agent
  }

  push(update: Update): EventBody[] {
    if (update.sessionUpdate !== 'user_message_chunk') {
      if (!/^(agent_|tool_call|plan$)/.test(update.sessionUpdate)) return []
      const updates = this.updates ?? new UpdateDecoder(this.sessionId)
      const events = updates.push(update)
      const opening = this.updates ? [] : this.opening()
      this.updates = updates
      return [...opening, ...events]
    }
    const { content, messageId } = validate(Chunk, update)
    const text = plainText(content).replace(REMINDER, '')
    if (text.trim() === '') return []
    // Without ids, two pieces of text in a row are two prompts, the first of which got no answer.
    const goesOn = messageId ? messageId === this.prompt?.messageId : content.type !== 'text'
    if (this.prompt && goesOn) {
      this.prompt.text += content.type === 'text' ? text : `\n${text}`
      return []
    }
    const closing = this.end()
    this.prompt = { text, messageId }
    return closing
  }

  end(): EventBody[] {
    const { updates, prompt } = this
    this.updates = undefined
    if (updates) return [...updates.finish('stop', { signal: 'session/load' }, true), { type: 'end', kind: 'done' }]
    return prompt ? [...this.opening(), { type: 'end', kind: 'done', message: NO_ENDING }] : []
  }

  private opening(): EventBody[] {
    const { prompt } = this
    this.prompt = undefined
    const session = { type: 'session', id: this.sessionId, agent: this.agent } as const
    return prompt ? [{ type: 'prompt', text: prompt.text, from: 'user' }, session] : [session]
  }
}
