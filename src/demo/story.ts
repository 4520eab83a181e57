import type { RuleLists } from '../engine/api/contract'
import type { MockProtocol } from '../mock/create-mock'
import type { Topic } from '../mock/limits'
import type { Scenario } from '../mock/scenario'
import type { HookOutcome, Reply } from '../transcript/events'

/** A scripted conversation with the mock agent. It reaches the components only through the engine. */
export type Story = {
  /** The last part of the story's address. */
  readonly id: string
  readonly title: string
  /** The feature that the story shows, if some protocol cannot express it. */
  readonly about?: Topic
  /** The protocol that the story plays in until the viewer chooses another. */
  readonly protocol?: MockProtocol
  /** What to notice, in a few lines of Markdown. */
  readonly notes: string
  /** The scenarios' prompts are sent in order, each after the previous exchange has ended. */
  readonly scenarios: readonly Scenario[]
  /** The replies to the asks, in order, unless the viewer gives others. Any further ask is approved. */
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
  /** The approval rules of the story's configuration. */
  readonly rules?: RuleLists
  /** The story opens beside an ordinary client, for comparison. */
  readonly compare?: true
}

export function protocolOf(story: Story, chosen?: MockProtocol): MockProtocol {
  return chosen ?? story.protocol ?? 'docker-agent'
}

export type StoryGroup = { readonly name: string; readonly stories: readonly Story[] }
