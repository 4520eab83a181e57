/* oxlint-disable no-control-regex -- terminal escapes are what it reads */
import Anser from 'anser'

export type Run = { text: string; className: string }

/** Every escape but a colour: links, titles, cursor moves, character sets, and one that is cut off. */
const OTHER_ESCAPES = /\x1b(?:\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*(?:[@-ln-~]|$)|[()][0-~]|[=>78]|$)/g
const COLOURS = /\x1b\[[0-?]*m/g
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f]/g

/** By hue, from red round to magenta. All are theme colours, so whatever a program picks keeps its contrast. */
const HUES = [
  'text-bad',
  'text-wait',
  'text-accent',
  'text-[light-dark(#0a6a80,#6fcfe6)]',
  'text-agent-3',
  'text-agent-2',
]
const DECORATIONS: Partial<Record<Anser.DecorationName, string>> = {
  bold: 'font-semibold',
  italic: 'italic',
  underline: 'underline',
  strikethrough: 'line-through',
}

function hueOf(rgb: string | null): string | undefined {
  const [red = 0, green = 0, blue = 0] = rgb?.split(',').map(Number) ?? []
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < 40) return undefined
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue)
  return HUES[(Math.round(angle / (Math.PI / 3)) + 6) % 6]
}

/** A progress bar redraws its line after a carriage return. Only the last drawing stays, with the colours set before it. */
function lastDrawing(line: string): string {
  const drawings = line.split('\r')
  const last = Math.max(
    0,
    drawings.findLastIndex((drawing) => drawing.replace(COLOURS, '') !== ''),
  )
  return drawings.map((drawing, at) => (at === last ? drawing : (drawing.match(COLOURS)?.join('') ?? ''))).join('')
}

export function readAnsi(source: string): Run[] {
  const text = source.replace(OTHER_ESCAPES, '').split('\n').map(lastDrawing).join('\n')
  return Anser.ansiToJson(text, { remove_empty: true }).map(({ content, fg, bg, decorations }) => {
    const ground = hueOf(bg)
    const faint = decorations.includes('dim') || fg === '85, 85, 85'
    const colour = ground ? `${ground} bg-current/10` : (hueOf(fg) ?? (faint && 'text-soft'))
    const classes = [colour, ...decorations.map((name) => DECORATIONS[name])]
    return { text: content.replace(CONTROLS, ''), className: classes.filter(Boolean).join(' ') }
  })
}
