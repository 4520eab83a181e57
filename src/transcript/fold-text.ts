/** Removes case and accents. The result has the original's length, so positions in the two texts match. */
export function foldText(text: string): string {
  return text
    .replace(/[\u00c0-\u024f\u0386-\u03ce\u1e00-\u1fff]/g, (letter) => letter.normalize('NFD').charAt(0))
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[‘’]/g, "'")
}
