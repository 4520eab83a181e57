import * as v from 'valibot'

const Parts = v.array(v.object({ type: v.string(), text: v.optional(v.string()) }))

/** A message's content, as a string or as parts, read as its text. */
export const Content = v.pipe(
  v.union([v.string(), Parts]),
  v.transform((content) => (typeof content === 'string' ? content : content.map(({ text = '' }) => text).join(''))),
)
