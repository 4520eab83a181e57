export type FileKind = 'text' | 'image' | 'pdf'

/** The files that a backend accepts with a prompt. `caveat` warns about files that it may drop silently. */
export type FileRules = { kinds: FileKind[]; maxBytes?: number; caveat?: string }

type Described = { name: string; mediaType: string; size: number }

/** What fits in a request to the engine, as base64. */
const MAX_BYTES = 11_000_000
/** Anthropic's limit of 5 MB for one picture, which counts its base64. */
const MAX_PICTURE_BYTES = 3_700_000
const NAMES: Record<FileKind, string> = { text: 'text files', image: 'pictures (PNG, JPEG, GIF, WebP)', pdf: 'PDFs' }

export function kindOf(mediaType: string): FileKind | undefined {
  if (/^image\/(png|jpeg|gif|webp)$/.test(mediaType)) return 'image'
  return mediaType === 'application/pdf' ? 'pdf' : mediaType === 'text/plain' ? 'text' : undefined
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`
}

/** How large a picture may be beside the `attached` files, leaving an equal share for those that are still `coming`. */
export function roomForPicture(
  attached: readonly { size: number }[],
  coming: readonly { size: number }[],
  rules: FileRules | undefined,
): number {
  const left = attached.reduce((room, { size }) => room - size, rules?.maxBytes ?? MAX_BYTES)
  const share = left / (coming.length + 1)
  return Math.min(
    MAX_PICTURE_BYTES,
    coming.reduce((room, { size }) => room - Math.min(size, share), left),
  )
}

/** Why these files cannot be sent together, if they cannot. */
export function fileProblem(files: readonly Described[], rules: FileRules | undefined): string | undefined {
  if (files.length === 0) return undefined
  if (!rules) return 'This backend takes no files.'
  const odd = files.find(({ mediaType }) => !rules.kinds.some((kind) => kind === kindOf(mediaType)))
  if (odd)
    return `${odd.name} would not reach the agent. This backend takes only ${new Intl.ListFormat('en').format(rules.kinds.map((kind) => NAMES[kind]))}.`
  const [total, most] = [files.reduce((sum, { size }) => sum + size, 0), rules.maxBytes ?? MAX_BYTES]
  if (total <= most) return undefined
  const what = files.length === 1 ? `${files[0]?.name} is` : 'These files are'
  return `${what} ${formatBytes(total)}, and a message to this backend holds at most ${formatBytes(most)}. Send less, or put it where the agent can read it.`
}

export const isPicture = ({ mediaType }: { mediaType: string }): boolean => kindOf(mediaType) === 'image'
