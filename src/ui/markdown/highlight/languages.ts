const ALIASES = {
  c: ['h'],
  clojure: ['clj'],
  cpp: ['c++', 'cc', 'hpp'],
  csharp: ['cs', 'c#'],
  css: [],
  dart: [],
  diff: ['patch'],
  docker: ['dockerfile'],
  elixir: ['ex', 'exs'],
  go: ['golang'],
  graphql: ['gql'],
  haskell: ['hs'],
  hcl: ['terraform', 'tf'],
  html: ['htm', 'svelte', 'vue'],
  ini: ['conf', 'env', 'dotenv', 'properties'],
  java: [],
  javascript: ['js', 'mjs', 'cjs'],
  json: ['jsonc', 'json5', 'jsonl', 'ndjson'],
  jsx: [],
  kotlin: ['kt', 'kts'],
  lua: [],
  make: ['makefile'],
  markdown: ['md', 'mdx'],
  nix: [],
  perl: ['pl'],
  php: [],
  powershell: ['ps1', 'pwsh'],
  proto: ['protobuf'],
  python: ['py'],
  r: [],
  ruby: ['rb'],
  rust: ['rs'],
  scala: [],
  scss: [],
  shellscript: ['sh', 'bash', 'zsh', 'shell'],
  shellsession: ['console'],
  sql: ['mysql', 'postgres', 'postgresql', 'sqlite'],
  swift: [],
  toml: [],
  tsx: [],
  typescript: ['ts', 'mts', 'cts'],
  xml: ['svg'],
  yaml: ['yml'],
  zig: [],
} satisfies Record<string, string[]>

export type Language = keyof typeof ALIASES

const BY_NAME = new Map(
  Object.entries(ALIASES).flatMap(([language, aliases]) =>
    [language, ...aliases].map((name) => [name, language as Language]),
  ),
)

/** `name` is a language, an alias, or a file name such as `src/app.ts`. */
export function languageOf(name: string): Language | undefined {
  return BY_NAME.get(name.toLowerCase().split(/[./]/).at(-1) ?? '')
}
