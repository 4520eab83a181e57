import { createStore, type StoreApi } from 'zustand/vanilla'
import { type Chat, createChat } from '../../chat/chat'
import { SILENCE_MS } from '../../chat/clock'
import type { Reply } from '../../transcript/events'
import type { Tape } from './tape'

/** The id that the played conversation has in the player's store. */
export const PLAYED = 'played'

const TICK_MS = 40
/** Longer silences are shortened to this during playback. */
const LONGEST_GAP_MS = 2500

export type PlayerState = { tape: Tape; position: number; playing: boolean; speed: number }

export type PlayerOptions = {
  /** Spreads out a tape whose events have nearly the same time. */
  leastGapMs?: number
  /** Records the tape again, with this reply to the ask that has this number. Without `retake`, asks cannot be answered. */
  retake?: (askNumber: number, reply: Reply) => Promise<Tape>
}

/** Plays a tape into a chat's store, where the page's own components find it. */
export class Player {
  readonly chat: Chat
  readonly state: StoreApi<PlayerState>
  private readonly options: PlayerOptions
  private timer?: ReturnType<typeof setTimeout>

  constructor(tape: Tape, options: PlayerOptions) {
    this.options = options
    this.state = createStore<PlayerState>(() => ({ tape, position: 0, playing: false, speed: 1 }))
    // The position before a long gap takes the time of the gap's end, so that the page shows the silence.
    const now = (): number => {
      const { tape, position } = this.state.getState()
      const [last, next] = [tape.timeAt(position), tape.timeAt(position + 1)]
      return next - last >= SILENCE_MS ? next : last
    }
    this.chat = {
      ...createChat((url, init) => this.answer(decodeURIComponent(url.split('/asks/')[1] ?? ''), init.body as string)),
      clock: { now, subscribe: this.state.subscribe },
      capabilities: { prompts: false, replies: options.retake !== undefined },
    }
    this.seek(0)
  }

  /** Whether the next event is the reply to an ask that the viewer may answer first. */
  get awaitsReply(): boolean {
    const { tape, position } = this.state.getState()
    return this.options.retake !== undefined && tape.events[position]?.type === 'reply'
  }

  seek(target: number): void {
    const { tape } = this.state.getState()
    const position = Math.max(0, Math.min(tape.events.length, target))
    const transcript = tape.transcriptAt(position, this.chat.store.getState().transcripts.get(PLAYED))
    this.chat.store.setState({
      transcripts: new Map([[PLAYED, { transcript, cursor: position, lastAt: tape.timeAt(position) }]]),
    })
    this.state.setState({ position })
  }

  pause(): void {
    clearTimeout(this.timer)
    this.state.setState({ playing: false })
  }

  /** At the end, playing restarts the story. At an ask, it uses the story's scripted reply. */
  play(): void {
    this.pause()
    const { tape, position } = this.state.getState()
    this.seek(position === tape.events.length ? 0 : position + Number(this.awaitsReply))
    this.state.setState({ playing: true })
    this.tick(performance.now(), 0)
  }

  /** `credit` is the tape time that has passed since the last event was played. */
  private tick(last: number, credit: number): void {
    const { tape, speed } = this.state.getState()
    const { leastGapMs = 0, retake } = this.options
    const now = performance.now()
    let left = credit + Math.min(now - last, 1000) * speed
    let { position } = this.state.getState()
    for (; position < tape.events.length && !(retake && tape.events[position]?.type === 'reply'); position++) {
      const gap = Math.min(LONGEST_GAP_MS, Math.max(leastGapMs, tape.timeAt(position + 1) - tape.timeAt(position)))
      if (gap > left) break
      left -= gap
    }
    if (position !== this.state.getState().position) this.seek(position)
    if (position === tape.events.length || this.awaitsReply) this.pause()
    else this.timer = setTimeout(() => this.tick(now, left), TICK_MS)
  }

  /** The viewer's reply is sent to the engine of a new take, which equals this take up to that reply. */
  private async answer(askId: string, body: string): Promise<Response> {
    const replies = this.state.getState().tape.events.filter((event) => event.type === 'reply')
    const number = replies.findIndex((event) => event.askId === askId)
    this.pause()
    const tape = number < 0 ? undefined : await this.options.retake?.(number, JSON.parse(body) as Reply)
    if (!tape)
      return Response.json(
        { code: 'answered', message: 'This story ends before the request is answered.' },
        { status: 409 },
      )
    this.chat.store.setState({ transcripts: new Map() })
    this.state.setState({ tape })
    this.seek(tape.events.findIndex((event) => event.type === 'reply' && event.askId === askId))
    this.play()
    return new Response(null, { status: 204 })
  }
}
