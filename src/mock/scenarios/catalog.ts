import type { Scenario } from '../scenario'
import { approval } from './approval'
import { bugFix } from './bug-fix'
import { failure } from './failure'
import { form } from './form'
import { research } from './research'

export const SCENARIOS: readonly Scenario[] = [bugFix, research, approval, form, failure]

/** The prompts that an empty page offers, each titled by what it shows. */
export const SUGGESTIONS: readonly { readonly title: string; readonly prompt: string }[] = [
  { title: 'Fix a bug', prompt: bugFix.prompt },
  { title: 'Research with sub-agents', prompt: research.prompt },
  { title: 'Approve a command', prompt: approval.prompt },
  { title: 'Fill in a form', prompt: form.prompt },
  { title: 'See a run fail', prompt: failure.prompt },
]
