import { Moon, Sun, SunMoon } from 'lucide-react'
import { type ReactElement, useLayoutEffect } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

const THEMES = {
  system: { Icon: SunMoon, next: 'light' },
  light: { Icon: Sun, next: 'dark' },
  dark: { Icon: Moon, next: 'system' },
} as const

const useTheme = create<{ theme: keyof typeof THEMES }>()(
  persist(() => ({ theme: 'system' as keyof typeof THEMES }), { name: 'upshot.theme' }),
)

export function ThemeButton(): ReactElement {
  const { theme } = useTheme()
  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme])
  const { Icon, next } = THEMES[theme] ?? THEMES.system
  const label = `Theme: ${theme}`
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      onClick={() => useTheme.setState({ theme: next })}
    >
      <Icon />
    </button>
  )
}
