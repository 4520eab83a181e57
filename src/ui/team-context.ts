import { type ComponentType, createContext } from 'react'
import type { Me } from '../engine/api/team-contract'

/** What a team server adds to the page. It is absent for someone who runs Upshot alone, who never loads these parts. */
export type Team = { me: Me; Account: ComponentType; Dialogs: ComponentType<{ openId?: string }> }

export const TeamContext = createContext<Team | undefined>(undefined)
