/** Control and direction marks can make a command look like another, so they are spelled out. */
export function escapeControlChars(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff]/gu,
    (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
  )
}
