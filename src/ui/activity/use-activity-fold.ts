import { useEnvironment } from '../environment'
import { useFold } from '../use-fold'

/** Expand all and Collapse all store their state under `ID:steps` and `ID:details`. That state overrides the preference. */
export function useOpenByDefault(foldKey: string, level: 'steps' | 'details'): boolean {
  const { activity } = useEnvironment()
  const preferred = activity === level || activity === 'details'
  const [commanded] = useFold(foldKey.replace(/\d+$/, level))
  return commanded ?? preferred
}

export function useActivityFold(foldKey: string): { open: boolean; chosen: boolean; setOpen: (open: boolean) => void } {
  const [choice, setOpen] = useFold(foldKey)
  const isOpenByDefault = useOpenByDefault(foldKey, 'steps')
  return { open: choice ?? isOpenByDefault, chosen: choice !== undefined, setOpen }
}
