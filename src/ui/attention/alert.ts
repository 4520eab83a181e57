import type { Attention } from '../../engine/api/contract'
import { usePreferences } from '../preferences'
import { chime } from './chime'
import { wordsFor } from './tab-status'

const TOLD = 'upshot.told'
const REMEMBERED = 50

/** Returns whether this tab is the first in the browser to claim this alert. */
async function isFirst(occasion: string): Promise<boolean> {
  function claim(): boolean {
    const told = JSON.parse(localStorage.getItem(TOLD) ?? '[]') as string[]
    if (told.includes(occasion)) return false
    localStorage.setItem(TOLD, JSON.stringify([...told, occasion].slice(-REMEMBERED)))
    return true
  }
  // Another tab's write to storage shows here only after a moment, and the lock covers that. Plain HTTP has no locks.
  if (!navigator.locks) return claim()
  return new Promise((resolve) => {
    void navigator.locks.request(`${TOLD}:${occasion}`, { ifAvailable: true }, async (lock) => {
      resolve(lock !== null && claim())
      await new Promise((done) => setTimeout(done, 5000))
    })
  })
}

export async function alert(id: string, need: Attention, title: string, open: () => void): Promise<void> {
  if (!(await isFirst(`${id}:${need.kind}:${need.key}`))) return
  const { notices, sound } = usePreferences.getState()
  if (sound) chime(need.kind)
  if (!notices || Notification.permission !== 'granted') return
  const notice = new Notification(`${wordsFor(need)} · Upshot`, { body: title, tag: id, silent: true })
  notice.onclick = () => {
    window.focus()
    open()
    notice.close()
  }
}
