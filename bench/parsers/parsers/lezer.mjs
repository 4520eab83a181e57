import { GFM, parser } from '@lezer/markdown'

const configured = parser.configure(GFM)

export const parse = (text) => configured.parse(text)
