import { Lexer } from 'marked'

export const parse = (text) => Lexer.lex(text)
