const IS_MAC = typeof navigator === 'object' && /Mac|iPhone|iPad/.test(navigator.platform)

/** Caps Lock changes nothing, and a letter of another script stands for the Latin one on its key. */
function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  if (shiftKey || !/^.$/.test(key)) return key
  return (key > '\u036f' && code.startsWith('Key') ? code.slice(3) : key).toLowerCase()
}

/** The pressed keys in the catalog's notation. Undefined for a key that belongs to the browser or to an input method. */
export function keysOf(event: KeyboardEvent): string | undefined {
  const { ctrlKey, metaKey, altKey, shiftKey, isComposing } = event
  const key = nameOf(event)
  const [mod, other] = IS_MAC ? [metaKey, ctrlKey] : [ctrlKey, metaKey]
  if (isComposing || other || altKey || (mod && shiftKey && key !== '.')) return undefined
  return mod ? `Mod+${key}` : key
}

export function labelOf(keys: string): string {
  return keys.replace(/\b[a-z]$/, (letter) => letter.toUpperCase()).replace('Mod+', IS_MAC ? '⌘ ' : 'Ctrl+')
}

export function isTextField(target: EventTarget | null): target is HTMLInputElement {
  return target instanceof Element && target.matches('textarea, input:not([type=checkbox], [type=radio], [type=range])')
}
