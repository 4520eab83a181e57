/** What an agent does in reply to one prompt. It names no protocol, so any mock server can play it. */
export type Scenario = {
  readonly id: string
  readonly prompt: string
  /** The title that a session without one is given. Defaults to the prompt. */
  readonly title?: string
  /** The agent config that it was written for, by default the first. It decides between equal prompts. */
  readonly config?: string
  readonly turns: readonly Turn[]
}

/** Holds the run until it resolves. An abort ends the run regardless. */
export type Gate = () => Promise<void>

/** A string is cut into deltas. An array is sent piece by piece as given, waiting at each gate. */
export type Text = string | readonly (string | Gate)[]

/** One model response. The fields are listed in the order in which they take effect. */
export type Turn = {
  /** Takes over this session, from this turn on. */
  readonly agent?: string
  /** The context is compacted into this summary. */
  readonly compaction?: string
  /** The person is asked whether to go past this many iterations. Declining ends the session. */
  readonly iterationLimit?: number
  /** The text comes from a cache: it is stored but never streamed, and the session ends. */
  readonly cached?: true
  /** The text of an attempt that breaks off and is retried without notice. */
  readonly retry?: Text
  /** The text of an attempt that breaks off, after which a second model takes over. */
  readonly fallback?: Text
  readonly reasoning?: Text
  readonly text?: Text
  /** Pages that the text draws on, and files that the model made. A protocol with no place for them leaves them out. */
  readonly sources?: readonly { readonly url: string; readonly title?: string }[]
  readonly files?: readonly { readonly url: string; readonly mediaType: string }[]
  /** They run concurrently, once the turn has finished. */
  readonly calls?: readonly Call[]
  /** Awaited after the text and the calls' arguments are streamed, before the turn finishes. */
  readonly hold?: Gate
  /** The response body ends here, with no finish. */
  readonly drop?: true
  /** The model fails here, which ends this session. A parent carries on. */
  readonly fail?: { readonly message: string; readonly code?: string }
  /** What the model reports; `null` for no report at all. Defaults to `stop`, or `tool_calls` with calls. */
  readonly finish?: 'stop' | 'length' | 'refusal' | (string & {}) | null
  /** Token counts. By default they are estimated from the text. */
  readonly usage?: { readonly input: number; readonly output: number }
}

export type Call = {
  readonly name: string
  /** A string is sent as it is, so it need not be valid JSON. */
  readonly args: object | string
  /** The server leaves it for the client to run, and the session ends there. docker-agent runs it all the same. */
  readonly unrun?: true
  readonly approval?: true
  readonly ask?: Ask
  /** Runs as a skill under `run_skill`, unseen under `run_background_agent`, and otherwise as a transfer. */
  readonly child?: Child
  /** Streamed while the call runs. */
  readonly output?: readonly string[]
  /** The running time at speed 1. */
  readonly ms?: number
  /** Awaited after the output, before the result. */
  readonly hold?: Gate
  /** Defaults to the reply to the ask, the child's last text, or the output. */
  readonly result?: string
  /** Structured detail that is sent beside the result. */
  readonly meta?: unknown
  /** In base64. Only docker-agent's stream carries them. */
  readonly images?: readonly { readonly mimeType: string; readonly data: string }[]
  readonly error?: true
  /** Replaces the rest of this session's turns when the call is rejected or its ask is declined. */
  readonly ifRejected?: readonly Turn[]
  /** Replaces the rest of this session's turns when the ask is accepted. */
  readonly ifAccepted?: (answer: Answer) => readonly Turn[]
}

export type Child = { readonly agent: string; readonly turns: readonly Turn[] }

export type Ask =
  | { readonly message: string; readonly title?: string; readonly schema?: object }
  | { readonly message: string; readonly url: string }

/** A form's fields as the client sent them, unchecked against the schema. */
export type Answer = Readonly<Record<string, unknown>>
