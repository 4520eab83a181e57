import { Moon, Sun, SunMoon } from 'lucide-react'
import { type ReactElement, useLayoutEffect } from 'react'
import { usePreferences } from '../preferences'

const THEMES = {
  system: { Icon: SunMoon, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const

export function ThemeButton(): ReactElement {
  const theme = usePreferences((it) => it.theme)
  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme])
  const { Icon, next } = THEMES[theme] ?? THEMES.system
  const label = `Theme: ${theme}`
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      onClick={() => usePreferences.setState({ theme: next })}
    >
      <Icon />
    </button>
  )
}
