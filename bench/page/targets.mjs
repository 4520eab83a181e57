// Each target as a figure and the most that it may be. One without its figures is missed in a whole run, and left out of a partial one.
import { SHAPE_NAMES } from './workloads.mjs'

export const COMPARED = ['W1s', 'W1', 'W2', 'W3', 'W4', 'W5']
export const OWN_PAGES = ['launcher', 'static', 'Chat']
export const SCALED = ['W1', 'W3', 'W4', ...SHAPE_NAMES]

const isMeasured = ([, figure, most]) => Number.isFinite(figure) && Number.isFinite(most)

export function targetsOf({ streams, long, idle, updates, launcher }, isWhole) {
  const of = (page, workload, name) => streams[workload]?.[page]?.[name] ?? Number.NaN
  const own = (workload, name) => of('launcher', workload, name)
  // A peer that did not finish has no figures, which leaves the other as the one to beat.
  const peer = (workload, name) =>
    Math.min(...['useChat', 'assistant-ui'].map((page) => of(page, workload, name)).filter(Number.isFinite))
  const rows = [
    ...COMPARED.flatMap((it) => [
      [`${it}: main thread and launcher, ms`, own(it, 'totalMs'), peer(it, 'cpuMs') / 2],
      [`${it}: main thread, ms`, own(it, 'cpuMs'), peer(it, 'cpuMs') / 3],
      [`${it}: main thread of the static build, ms`, of('static', it, 'cpuMs'), peer(it, 'cpuMs') / 2],
      [`${it}: main thread of <Chat>, ms`, of('Chat', it, 'cpuMs'), peer(it, 'cpuMs') / 2],
      [`${it}: tasks over 50 ms of CPU time in the static build`, of('static', it, 'busyTasks'), 0],
      [`${it}: tasks over 50 ms of CPU time in <Chat>`, of('Chat', it, 'busyTasks'), 0],
      [`${it}: last byte to paint, ms`, own(it, 'lagMs'), Math.max(peer(it, 'lagMs'), of('floor', it, 'lagMs') + 60)],
    ]),
    ...[...COMPARED, ...SHAPE_NAMES, ...SCALED.map((it) => `${it}x10`)].map((it) => [
      `${it}: tasks over 50 ms of CPU time`,
      own(it, 'busyTasks'),
      0,
    ]),
    ['W2: key to paint, ms', own('W2', 'keyP95Ms'), 2 * of('floor', 'W2', 'keyP95Ms')],
    ['W2: heap, MB', own('W2', 'heapMB'), peer('W2', 'heapMB') / 2],
    ['First load, kB', own('W1s', 'jsFirstKB'), 170],
    ['W1s after 2,000 exchanges, ms', long?.streamAfterMs, 1.2 * own('W1s', 'cpuMs')],
    ['Opening 2,000 exchanges, ms', long?.openLongMs, 2 * long?.openShortMs],
    ...SCALED.flatMap((it) => [
      [`${it} × 10: times the main thread`, own(`${it}x10`, 'cpuMs') / own(it, 'cpuMs'), 12],
      [`${it} × 10: times the heap`, own(`${it}x10`, 'heapMB') / own(it, 'heapMB'), 12],
    ]),
    ...Object.entries(idle ?? {}).flatMap(([state, shares]) =>
      Object.entries(shares).map(([part, share]) => [`The ${part} while ${state}, % of a core`, share, 0.99]),
    ),
    ['upshot read, 500 MB: times the memory for 50 MB', launcher?.read500MB.peakMB / launcher?.read50MB.peakMB, 1.5],
    ['Time between updates of the text, ms', 1000 / updates?.perSecond, 50],
  ]
  const failures = Object.entries(streams).flatMap(([workload, pages]) =>
    OWN_PAGES.flatMap((page) => (pages[page]?.note ? [[`${workload}, ${page}: ${pages[page].note}`, 1, 0]] : [])),
  )
  if (long?.problem) failures.push([`W1s after 2,000 exchanges: ${long.problem}`, 1, 0])
  return [...rows, ...failures]
    .filter((row) => isWhole || isMeasured(row))
    .map(([target, figure, most]) => ({
      target,
      figure,
      most,
      met: isMeasured([target, figure, most]) && figure <= most,
    }))
}
