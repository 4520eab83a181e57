/** Models scale a picture down to about this size anyway. */
const LONGEST_SIDE = 2560
const SMALLEST_SIDE = 320
const STEP = 0.8

/** Gives a JPEG of at most `maxBytes`, or nothing if the picture cannot be decoded or would be too small to read. */
export async function shrinkPicture(picture: Blob, maxBytes: number): Promise<Blob | undefined> {
  const bitmap = await createImageBitmap(picture).catch(() => undefined)
  if (!bitmap) return undefined
  const longest = Math.max(bitmap.width, bitmap.height)
  for (let side = Math.min(longest, LONGEST_SIDE); side >= SMALLEST_SIDE; side *= STEP) {
    const [width, height] = [Math.ceil((bitmap.width * side) / longest), Math.ceil((bitmap.height * side) / longest)]
    const canvas = new OffscreenCanvas(width, height)
    const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
    // JPEG has no transparency, and would turn it black.
    context.fillStyle = 'white'
    context.fillRect(0, 0, width, height)
    context.imageSmoothingQuality = 'high'
    context.drawImage(bitmap, 0, 0, width, height)
    const shrunk = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 })
    if (shrunk.size <= maxBytes) return shrunk
  }
  return undefined
}
