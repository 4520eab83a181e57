import { create } from 'zustand'

/** A `brief` one only confirms. Others stay longer, and can be dismissed. */
export type Toast = { text: string; brief?: boolean; offersUndo?: boolean }

/** `deleted` lists what this tab has deleted, the latest last. Undo outlasts the message that offers it. */
export const useToast = create<{ toast?: Toast; deleted: readonly string[] }>(() => ({ deleted: [] }))

export function showToast(toast?: Toast): void {
  useToast.setState({ toast })
}
