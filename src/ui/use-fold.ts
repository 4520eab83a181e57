import { useStore } from 'zustand'
import { useChat } from '../chat/chat'

/** The reader's choice for one fold: undefined until they have made one. */
export function useFold(key: string): [open: boolean | undefined, setOpen: (open: boolean) => void] {
  const { folds } = useChat()
  return [useStore(folds, (state) => state[key]), (open) => folds.setState({ [key]: open })]
}
