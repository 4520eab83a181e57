import type { ReactElement } from 'react'
import { coloured } from '../tools/output'
import { Prompt } from './prompt'

/** A hook's reason, with the colours that its commands printed. The agent got it without them. */
export function HookPrompt({ text }: { text: string }): ReactElement {
  return <Prompt text={text} from="hook" draw={coloured} />
}
