/** Without case or accents, and as long as the original, so that a position in one holds in the other. */
export function foldText(text: string): string {
  return text
    .replace(/[\u00c0-\u024f\u0386-\u03ce\u1e00-\u1fff]/g, (letter) => letter.normalize('NFD').charAt(0))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[‘’]/g, "'")
}
