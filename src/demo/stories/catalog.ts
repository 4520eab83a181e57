import type { StoryGroup } from '../story'
import { asks } from './asks'
import { endings } from './endings'
import { failures } from './failures'
import { finding } from './finding'
import { following } from './following'
import { hooks } from './hooks'
import { recovery } from './recovery'
import { start } from './start'
import { subAgents } from './sub-agents'
import { text } from './text'
import { tools } from './tools'

export const GROUPS: readonly StoryGroup[] = [
  start,
  tools,
  following,
  subAgents,
  asks,
  endings,
  failures,
  recovery,
  hooks,
  text,
  finding,
]
