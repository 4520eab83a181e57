import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const HOST = { 'host.jsx': readFileSync(join(import.meta.dirname, 'host.jsx'), 'utf8') }
const STYLES = "import 'upshot-chat/react.css'\n"

export const VITE_APP = {
  ...HOST,
  'index.html':
    '<!doctype html><meta charset="utf-8"><div id="root"></div><script type="module" src="./main.jsx"></script>',
  'main.jsx': `${STYLES}import { StrictMode } from 'react'
    import { createRoot } from 'react-dom/client'
    import { Host } from './host.jsx'
    createRoot(document.getElementById('root')).render(<StrictMode><Host /></StrictMode>)`,
}

/** The second page uses `Chat` straight from a server component. */
export const NEXT_APP_ROUTER = {
  ...HOST,
  'app/layout.jsx': `${STYLES}export default ({ children }) => <html lang="en"><body>{children}</body></html>`,
  'app/page.jsx': "export { Host as default } from '../host.jsx'",
  'app/server/page.jsx': `import { Chat } from 'upshot-chat/react'\nexport default () => <Chat url="/api/chat" />`,
}

/** The App Router brings a React of its own, so only the Pages Router runs on React 18. */
export const NEXT_PAGES_ROUTER = {
  ...HOST,
  'pages/_app.jsx': `${STYLES}export default function App({ Component }) { return <Component /> }`,
  'pages/index.jsx': "export { Host as default } from '../host.jsx'",
}

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}
