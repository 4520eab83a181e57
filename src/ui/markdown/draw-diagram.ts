import { renderMermaidSVG } from 'beautiful-mermaid'

export type Drawing = { src: string; width: number; height: number }

/** Layout runs on the main thread, and grows faster than the graph does. */
const MOST = { characters: 8000, links: 150 }

// An image cannot read the page's variables, so these repeat look.css.
const COLOURS = {
  bg: 'light-dark(#ffffff, #20201e)',
  fg: 'light-dark(#1d1b18, #eeece7)',
  surface: 'light-dark(#f4f2ee, #282825)',
  muted: 'light-dark(#5f5a52, #a6a299)',
  accent: 'light-dark(#5f5a52, #a6a299)',
  line: 'light-dark(#8a857c, #87837a)',
  border: 'light-dark(#c9c4ba, #55534d)',
}
const STYLE =
  '<style>:root{color-scheme:light dark}svg{--_text-faint:var(--muted)}text{font-family:Inter,system-ui,sans-serif}</style>'

/** Returns a data URL for an `img`, because an image runs no script and fetches nothing, whatever its SVG holds. */
export function drawDiagram(source: string): Drawing | undefined {
  const links = source.match(/--+|==+|-\.|->|&/g)?.length ?? 0
  if (source.length > MOST.characters || links > MOST.links) return undefined
  try {
    const svg = renderMermaidSVG(source, { ...COLOURS, padding: 16 })
      .replace(/@import url\([^)]*\);/g, '')
      .replace(/<\/svg>\s*$/, `${STYLE}</svg>`)
    const [width = 0, height = 0] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? []
    if (!(width > 0 && height > 0 && svg.includes('<text'))) return undefined
    return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height }
  } catch {
    return undefined
  }
}
