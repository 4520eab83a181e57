import type { Answer, Ask, Turn } from '../scenario'

/** Writes one frame of the run that is open. A string goes as it is. */
export type Send = (data: object | string) => void

export type Tokens = { readonly input: number; readonly output: number }
export type NamedCall = { readonly id: string; readonly name: string; readonly json: string }
export type Result = { readonly text: string; readonly outcome: 'ok' | 'error' | 'rejected' }

export type Question = { readonly id: string } & (
  | { readonly kind: 'approval'; readonly call: NamedCall }
  | { readonly kind: 'input'; readonly call: NamedCall; readonly ask: Ask }
  | { readonly kind: 'limit'; readonly iterations: number }
)
export type Reply = { readonly agreed: boolean; readonly reason?: string; readonly answer?: Answer }

export type Ending = {
  /** The session's last text. */
  readonly text: string
  /** As in a turn, or `tool_calls` when the last turn made calls. */
  readonly finish: string | null
  readonly failure?: Turn['fail']
  readonly unrun?: readonly NamedCall[]
}

/** Writes one session's frames in a protocol, and leaves out what the protocol cannot express. */
export type Voice = {
  beginTurn?(agent: string | undefined): void
  say?(part: 'text' | 'reasoning', delta: string): void
  /** Takes back the turn so far. Without it, an attempt that breaks off is never sent. */
  retract?(): void
  attach?(turn: Pick<Turn, 'sources' | 'files'>): void
  beginCall?(call: NamedCall): void
  addArguments?(call: NamedCall, delta: string): void
  endCall?(call: NamedCall): void
  /** Whether the question went to the client. If not, the server settles it. */
  ask?(question: Question): boolean
  child?(call: NamedCall, agent: string): Voice
  result?(call: NamedCall, result: Result): void
  endTurn?(): void
  /** `tokens` are those of the whole run, and go to the root alone. */
  end?(ending: Ending, tokens?: Tokens): void
}

/** The root's voice also opens each run, and closes one that ends on questions. */
export type RootVoice<Run> = Voice & { open(run: Run): void; suspend?(tokens: Tokens | undefined): void }
