// F, the floor: no framework and no Markdown. Plain text arrives merged every 40 ms, and goes into short blocks.
const log = document.querySelector('#log'),
  box = document.querySelector('textarea')
const block = (text) =>
  log.appendChild(Object.assign(document.createElement('div'), { className: 'column' })).appendChild(new Text(text))

box.onkeydown = async (e) => {
  if (e.key !== 'Enter') return
  e.preventDefault()
  const text = box.value
  box.value = ''
  block(text)
  let node = block('')
  let pending = '',
    rest = ''
  const flush = () => {
    if (node.length > 1000) node = block('')
    node.appendData(pending)
    pending = ''
    log.scrollTop = log.scrollHeight
  }
  const res = await fetch('/api/chat?merged', {
    method: 'POST',
    body: JSON.stringify({ messages: [{ role: 'user', parts: [{ type: 'text', text }] }] }),
  })
  for await (const chunk of res.body.pipeThrough(new TextDecoderStream())) {
    const frames = (rest + chunk).split('\n\n')
    rest = frames.pop()
    for (const frame of frames.filter((f) => f !== 'data: [DONE]')) {
      const event = JSON.parse(frame.slice(6))
      const more = event.type === 'tool-input-start' ? `\n[${event.toolName}]\n` : event.delta
      if (more && !pending) requestAnimationFrame(flush)
      pending += more ?? ''
    }
  }
}
