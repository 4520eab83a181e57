import { usePreferences } from '../preferences'
import { useFold } from '../use-fold'

/** Expand all and Collapse all leave their word under `ID:steps` and `ID:details`, which outranks the preference. */
export function useOpensUnasked(foldKey: string, level: 'steps' | 'details'): boolean {
  const preferred = usePreferences(({ activity }) => activity === level || activity === 'details')
  const [commanded] = useFold(foldKey.replace(/\d+$/, level))
  return commanded ?? preferred
}

export function useActivityFold(foldKey: string): { open: boolean; chosen: boolean; setOpen: (open: boolean) => void } {
  const [choice, setOpen] = useFold(foldKey)
  const unasked = useOpensUnasked(foldKey, 'steps')
  return { open: choice ?? unasked, chosen: choice !== undefined, setOpen }
}
