import type { LanguageRegistration } from 'shiki/core'
import type { Language } from './languages'

export interface ColouredLine {
  /** A line's text includes its line feed. */
  text: string
  /** Each run lasts until the next one starts. An empty tone is the plain text colour. */
  runs: { from: number; tone: string }[]
}

export interface ColourRequest {
  fence: number
  language: Language
  piece: number
  /** Whether `code` follows earlier lines of this piece, or starts it. */
  continues: boolean
  code: string
}

/** The worker answers each colour request with its lines, in order. A release has no answer. */
export type Request = ColourRequest | { release: number }

export type LoadGrammar = (language: Language) => Promise<LanguageRegistration[]>
