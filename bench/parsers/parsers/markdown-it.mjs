import MarkdownIt from 'markdown-it'

const parser = new MarkdownIt({ linkify: true })

export const parse = (text) => parser.parse(text, {})
