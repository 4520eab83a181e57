import type { Protocol } from '../backends/protocols'
import type { Topic } from '../mock/limits'
import type { Scenario } from '../mock/scenario'
import type { HookOutcome, Reply } from '../transcript/events'

/** A conversation with the mock agent, and what its person does. Nothing here reaches a component directly. */
export type Story = {
  /** The last part of its address. */
  readonly id: string
  readonly title: string
  /** Its subject, if some protocol cannot express that. */
  readonly about?: Topic
  /** The protocol that it plays in until the viewer chooses one. */
  readonly protocol?: Protocol
  /** What to notice, in a few lines of Markdown. */
  readonly notes: string
  /** Their prompts are sent in order, each once the one before has ended. */
  readonly scenarios: readonly Scenario[]
  /** The replies to its asks, in order, unless the viewer gives others. An ask past the last is approved. */
  readonly replies?: readonly Reply[]
  /** Stop is pressed this long after the last prompt, in the story's own time. */
  readonly stopAfterMs?: number
  /** The server refuses the last prompt's run. */
  readonly refusal?: { readonly status: number; readonly message: string }
  /** A Stop hook, which gives these outcomes in turn. `followUps` are the scenarios for its reasons. */
  readonly hook?: {
    readonly name: string
    readonly outcomes: readonly HookOutcome[]
    readonly followUps?: readonly Scenario[]
  }
  /** It opens beside an ordinary client. */
  readonly compare?: true
}

export function protocolOf(story: Story, chosen?: Protocol): Protocol {
  return chosen ?? story.protocol ?? 'docker-agent'
}

export type StoryGroup = { readonly name: string; readonly stories: readonly Story[] }
