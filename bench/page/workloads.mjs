// Seeded content for each workload, as a list of AI SDK UI message stream events.
const WORDS = `stream buffer render frame token agent request cache window layout parser thread value module result
  update the a of to with before after every small quick stable reads keeps returns checks builds`.split(/\s+/)

function writer(seed) {
  const int = (n) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % n
  const word = () => WORDS[int(WORDS.length)]
  const many = (n, make, gap) => Array.from({ length: n }, (_, i) => make(i)).join(gap)
  const words = (n) => many(n, word, ' ')
  const sentence = () =>
    `The ${words(4)} ${[`**${words(2)}**`, `\`${word()}()\``, `*${word()}*`, word()][int(4)]} ${words(5)}.`
  const line = (i) =>
    [
      () => `export function ${word()}${i}(input: string): number {`,
      () => `  const ${word()}Size = input.length * ${int(999)};`,
      () => `  if (input === "${words(2)}") return ${int(99)};`,
      () => `  // ${words(6)}`,
      () => `  return Math.max(${int(99)}, input.indexOf("${word()}"));`,
      () => '}',
    ][i % 6]()
  const fence = (lines) => `\`\`\`ts\n${many(lines, line, '\n')}\n\`\`\``
  const heading = () => `## About ${words(3)}`
  const para = () => many(4, sentence, ' ')
  const bullets = () => many(4, () => `- ${sentence()}`, '\n')
  const steps = () => many(4, (i) => `${i + 1}. ${sentence()}`, '\n')
  const table = () =>
    `| Name | Count | Note |\n| --- | --- | --- |\n${many(5, () => `| ${word()} | ${int(999)} | ${words(4)} |`, '\n')}`
  // One cycle is about 4 KB: headings, lists, one table, two short fences.
  const cycle = [
    heading,
    para,
    bullets,
    () => fence(6),
    para,
    heading,
    table,
    para,
    steps,
    heading,
    para,
    () => fence(12),
    para,
    bullets,
    heading,
    para,
    para,
    para,
  ]
  const markdown = (bytes) => {
    let out = ''
    for (let i = 0; out.length < bytes; i++) out += `${cycle[i % cycle.length]()}\n\n`
    return out
  }
  const shapes = {
    table: (rows) =>
      `| Name | Count | Note |\n| --- | --- | --- |\n${many(rows, () => `| ${word()} | ${int(999)} | ${words(4)} |`, '\n')}`,
    list: (items) => many(items, () => `- ${sentence()}`, '\n'),
    paragraph: (sentences) => many(sentences, sentence, ' '),
    quotes: (lines) => many(lines, (i) => `${'> '.repeat(1 + (i % 12))}${sentence()}`, '\n'),
    unbroken: (count) => many(count, word, ''),
  }
  const procedure = (count) =>
    many(
      count,
      (i) => {
        const marker = `${i + 1}. `
        return marker + `${many(2, sentence, ' ')}\n\n${fence(3)}`.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)
      },
      '\n\n',
    )
  return { word, words, fence, markdown, procedure, shapes }
}

const split = (s, size) =>
  Array.from({ length: Math.ceil(s.length / size) }, (_, i) => s.slice(i * size, (i + 1) * size))
const step = (...events) => [{ type: 'start-step' }, ...events.flat(), { type: 'finish-step' }]
const text = (id, deltas) => [
  { type: 'text-start', id },
  ...deltas.map((delta) => ({ type: 'text-delta', id, delta })),
  { type: 'text-end', id },
]
const answer = (body, size, end) => step(text('answer', [...split(body, size), end]))

function tool(w, toolCallId, argDeltas) {
  const toolName = 'read_file'
  const input = { path: `src/${w.word()}/${w.word()}.ts`, reason: w.words(5) }
  const json = JSON.stringify(input)
  return [
    { type: 'tool-input-start', toolCallId, toolName },
    ...split(json, Math.ceil(json.length / argDeltas)).map((inputTextDelta) => ({
      type: 'tool-input-delta',
      toolCallId,
      inputTextDelta,
    })),
    { type: 'tool-input-available', toolCallId, toolName, input },
    { type: 'tool-output-available', toolCallId, output: { content: w.words(260).slice(0, 1024) } },
  ]
}
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i)).flat()

// rate: events a second. history: earlier SEED exchanges. typing: characters typed while it streams.
const W1s = { rate: 200, events: (w, end) => answer(w.markdown(4000), 4, end) }
const sized = (scale) => ({
  W1: { scale, rate: 1000, events: (w, end) => answer(w.markdown(40000 * scale), 4, end) },
  W3: {
    scale,
    rate: 1000,
    events: (w, end, id) => [
      ...times(1000 * scale, (i) => step(text(`t${i}`, [`Step ${i + 1}: ${w.words(8)}.`]), tool(w, `${id}_${i}`, 3))),
      ...answer(w.markdown(2000), 4, end),
    ],
  },
  W4: { scale, rate: 1000, events: (w, end) => answer(`${w.fence(2000 * scale)}\n\n`, 20, end) },
})
// One block of about 40 kB each, at W4's pace.
const SHAPES = { table: 900, list: 560, paragraph: 570, quotes: 480, unbroken: 7800 }
const shaped = (scale) =>
  Object.fromEntries(
    Object.entries(SHAPES).map(([name, size]) => [
      name,
      { scale, rate: 1000, events: (w, end) => answer(`${w.shapes[name](size * scale)}\n\n`, 20, end) },
    ]),
  )
const tenfold = Object.entries({ ...sized(10), ...shaped(10) }).map(([name, workload]) => [`${name}x10`, workload])

export const SHAPE_NAMES = Object.keys(SHAPES)
export const WORKLOADS = {
  W1s,
  W2: { ...W1s, history: 200, typing: 30 },
  ...sized(1),
  W5: { rate: 1000, events: (w, end) => answer(`${w.procedure(150)}\n\n`, 4, end) },
  ...shaped(1),
  ...Object.fromEntries(tenfold),
  SEED: {
    rate: Infinity,
    events: (w, end, id) => [
      ...step(times(3, (i) => tool(w, `${id}_${i}`, 1))),
      ...answer(w.markdown(1500), 4096, end),
    ],
  },
}

// A prompt is "<workload> <id> <seed>". The sentinel never appears in the prompt itself.
export const sentinel = (id) => `Fin${id}Z`
export function script(prompt) {
  const [name, id = '0', seed = '1'] = prompt.trim().split(/\s+/)
  if (!Object.hasOwn(WORKLOADS, name)) return null
  const { rate, events } = WORKLOADS[name]
  return {
    id,
    rate,
    events: [
      { type: 'start', messageId: `m${id}` },
      ...events(writer(Number(seed)), sentinel(id), id),
      { type: 'finish' },
    ],
  }
}
