import type { AgentEvent, Ask } from '../../transcript/events'
import { settles } from '../../transcript/reduce'

const RELAY_START = 'While a sub-agent was working I sent this, and only '

type Steer = { text: string; onHandedOver?: () => void }

/**
 * Decides when the steers of one run go to the server. The server has one steer queue for a session and its
 * sub-agents. Whichever of them steps next empties that queue, and no route takes a steer back.
 */
export class Steering {
  private readonly post: (text: string) => Promise<void>
  private openAsks: Ask[] = []
  private readonly held: Steer[] = []
  /** The calls whose sub-agents are still working. */
  private readonly delegations = new Set<string>()
  private readonly relays: string[] = []

  constructor(post: (text: string) => Promise<void>) {
    this.post = post
  }

  /** The agent reads nothing while an ask is open. The steer is held until the reply, so that Stop can return it unsent. */
  async add(steer: Steer): Promise<void> {
    if (this.openAsks.length > 0) this.held.push(steer)
    else await this.handOver(steer)
  }

  async beforeReply(ask: Ask): Promise<void> {
    this.openAsks = this.openAsks.filter(({ id }) => id !== ask.id)
    await this.releaseHeld()
  }

  async onEvent(event: AgentEvent): Promise<void> {
    this.openAsks = this.openAsks.filter((ask) =>
      event.type === 'withdraw' ? event.askId !== ask.id : !settles(event, ask),
    )
    if (event.type === 'ask') this.openAsks.push(event.ask)
    if (event.type === 'session' && event.parentCallId) this.delegations.add(event.parentCallId)
    if (event.type === 'result') this.delegations.delete(event.callId)
    if (event.type === 'prompt' && event.readBy) {
      const { text, readBy } = event
      this.relays.push(text.startsWith(RELAY_START) ? text : `${RELAY_START}${readBy} has read it:\n\n${text}`)
    }
    if (event.type === 'end') return
    if (this.held.length > 0) await this.releaseHeld()
    if (this.relays.length > 0 && this.delegations.size === 0) await this.relayToRoot()
  }

  /** Sends the root a copy of each steer that only a sub-agent has read. After the run, the root reads it with the next prompt. */
  async relayToRoot(): Promise<void> {
    for (const text of this.relays.splice(0)) await this.post(text).catch(() => {})
  }

  private async handOver({ text, onHandedOver }: Steer): Promise<void> {
    await this.post(text)
    onHandedOver?.()
  }

  /** A steer that the server refuses here stays unread, so the engine returns it to the queue when the run ends. */
  private async releaseHeld(): Promise<void> {
    if (this.openAsks.length > 0) return
    for (const steer of this.held.splice(0)) await this.handOver(steer).catch(() => {})
  }
}
